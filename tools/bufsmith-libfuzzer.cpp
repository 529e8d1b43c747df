// A standard libFuzzer target. It stops at the first bug that is not known, and
// saves that as a reduced case beside libFuzzer's artifact.

#include "fuzz/Guidance.h"
#include "fuzz/Job.h"
#include "harness/Pipeline.h"
#include "tools/commands/Command.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace bufsmith;
using namespace llvm;

static std::string getVariable(StringRef name,
                               const std::string &fallback = "") {
  return sys::Process::GetEnv(name).value_or(fallback);
}

int main(int argc, char **argv) {
  ExitOnError exitOnError("bufsmith-libfuzzer: error: ", 2);
  mlir::DialectRegistry registry;
  registerEverything(registry);
  JobOptions options{.judge = {.registry = &registry,
                               .pipeline = getVariable("BUFSMITH_PIPELINE")},
                     .measureCoverage = true};
  exitOnError(checkPipeline(options.judge.pipeline));
  options.known = exitOnError(KnownCauses::load(
      getVariable("BUFSMITH_KNOWN", getShippedCorpus("known")), options.judge));

  std::vector<std::string> arguments(argv, argv + argc);
  std::string prefix;
  for (StringRef argument : arguments) {
    if (argument.consume_front("-artifact_prefix="))
      prefix = argument;
    // Inputs named one by one are a replay, in which no hit may be passed over.
    else if (argument.data() != arguments[0].data() &&
             sys::fs::is_regular_file(argument))
      options.adaptive = false;
  }

  auto onDiagnosis = [&](const Diagnosis &diagnosis) {
    if (options.known.contains(diagnosis.cause))
      return;
    std::string path =
        prefix + "finding-" + getFindingId(diagnosis.cause) + ".mlir";
    exitOnError(writeToOutput(path, [&](raw_ostream &os) {
      os << diagnosis.reduced.str();
      return Error::success();
    }));
    errs() << "bufsmith: " << toString(diagnosis.outcome.verdict) << ": "
           << diagnosis.cause << "\nThe reduced case is " << path << '\n';
    std::abort();
  };
  Job job(options, {onDiagnosis, [] { return true; }});
  runLibFuzzer(arguments, [&](ArrayRef<uint8_t> bytes) {
    Choices choices = Choices::fromBytes(bytes);
    std::vector<unsigned> feedback = job.explore(choices, xxh3_64bits(bytes));
    // A hit is triaged now or never, so that the artifact is the guilty input.
    job.triage();
    job.dropHits();
    return feedback;
  });
}
