// `bufsmith merge`: joins campaign folders.

#include "reports/Merge.h"
#include "reports/Summary.h"
#include "tools/commands/KnownFlag.h"

using namespace bufsmith;
using namespace llvm;

static Expected<ExitStatus> runMerge(Environment &environment);

static Command command("merge", "Join campaign folders by cause", runMerge);
static cl::list<std::string> inputs(cl::Positional, cl::OneOrMore,
                                    cl::sub(command),
                                    cl::desc("<campaign folders>"));
static cl::opt<std::string>
    output("out", cl::Required, cl::sub(command), cl::value_desc("folder"),
           cl::desc("The campaign to add them to; it may be new"));
static KnownFlag known(command,
                       "The cases of known bugs (default: as the runs had it)");
static cl::opt<bool>
    failOnNew("fail-on-new", cl::sub(command),
              cl::desc("Exit 1 if the result has a finding that is not known"));

static Expected<ExitStatus> runMerge(Environment &environment) {
  std::optional<KnownCauses> causes;
  if (known.folder.getNumOccurrences())
    if (Error error =
            known.resolve({.registry = &environment.registry}).moveInto(causes))
      return error;
  auto isKnown = [&](StringRef cause) { return causes->contains(cause); };
  auto folder = causes ? mergeCampaigns(inputs, output, isKnown)
                       : mergeCampaigns(inputs, output);
  if (!folder)
    return folder.takeError();
  (*folder)->printSummary(outs());
  if (!failOnNew)
    return ExitStatus::Success;
  Summary summary((*folder)->getCampaign());
  if (summary.newCount > 0)
    return ExitStatus::Failure;
  return summary.total.distinctRuns == 0 && summary.entries.empty()
             ? ExitStatus::NothingJudged
             : ExitStatus::Success;
}
