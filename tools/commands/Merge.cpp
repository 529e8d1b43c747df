// `bufsmith merge`: joins campaign folders.

#include "reports/Merge.h"
#include "tools/commands/Command.h"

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
static cl::opt<bool>
    failOnNew("fail-on-new", cl::sub(command),
              cl::desc("Exit 1 if the result has a finding that is not known"));

static Expected<ExitStatus> runMerge(Environment &environment) {
  auto folder = mergeCampaigns(inputs, output);
  if (!folder)
    return folder.takeError();
  (*folder)->printSummary(outs());
  bool anyNew = any_of((*folder)->getCampaign().findings,
                       [](const auto &entry) { return !entry.second.known; });
  return failOnNew && anyNew ? ExitStatus::Failure : ExitStatus::Success;
}
