#include "tools/commands/GeneratorFlags.h"

using namespace bufsmith;
using namespace llvm;

static constexpr unsigned maxSize = 100'000;

GeneratorFlags::GeneratorFlags(Command &command)
    : size("size", cl::sub(command), cl::value_desc("ops"),
           cl::desc("About how many ops a program has (default: varied)")),
      enabled("enable", cl::sub(command), cl::CommaSeparated,
              cl::value_desc("features"),
              cl::desc("Let every program use these features")),
      disabled("disable", cl::sub(command), cl::CommaSeparated,
               cl::value_desc("features"),
               cl::desc("Never use these features")) {}

Expected<GeneratorOptions> GeneratorFlags::resolve() const {
  if (size > maxSize)
    return createStringError("--size can be at most " + Twine(maxSize));
  for (const std::string &name : concat<const std::string>(enabled, disabled)) {
    if (!is_contained(getFeatureNames(), name))
      return createStringError("there is no feature '" + name +
                               "'; see `bufsmith gen --list-features`");
    if (is_contained(enabled, name) && is_contained(disabled, name))
      return createStringError("'" + name + "' is both enabled and disabled");
  }

  GeneratorOptions options{.size = size,
                           .forcedFeatures = {enabled.begin(), enabled.end()}};
  for (const std::string &name : enabled)
    options.featureScales[name] = 1;
  for (const std::string &name : disabled)
    options.featureScales[name] = 0;
  return options;
}
