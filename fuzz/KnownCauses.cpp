#include "fuzz/KnownCauses.h"

#include "harness/triage/Diagnosis.h"
#include "llvm/Support/FileSystem.h"

using namespace bufsmith;
using namespace llvm;

static Error diagnoseCauses(Judge &judge, Case &testCase) {
  Expected<std::vector<Judgement>> judgements = judge.check(testCase);
  if (!judgements)
    return judgements.takeError();
  for (const Judgement &judgement : *judgements)
    if (isFinding(judgement.outcome.verdict))
      if (auto diagnosis = findCause(judge, testCase, judgement.outcome))
        testCase.causes.push_back(diagnosis->cause);
  return Error::success();
}

Expected<KnownCauses> KnownCauses::load(StringRef folder,
                                        const JudgeOptions &options) {
  KnownCauses known;
  // An empty folder is the way to say that nothing is known.
  Expected<std::vector<std::string>> files =
      findCaseFiles(folder, /*mayBeEmpty=*/true);
  if (!files)
    return files.takeError();

  std::optional<Judge> judge;
  for (const std::string &file : *files) {
    Expected<std::vector<Case>> cases = readCases(file);
    if (!cases)
      return cases.takeError();
    for (Case &testCase : *cases) {
      bool listsCauses = !testCase.causes.empty();
      if (!listsCauses) {
        JudgeOptions ownPipeline = options;
        if (!testCase.pipeline.empty())
          ownPipeline.pipeline.clear();
        if (!judge || judge->getOptions().pipeline != ownPipeline.pipeline)
          judge.emplace(ownPipeline);
        if (Error error = diagnoseCauses(*judge, testCase))
          return error;
      }
      for (const std::string &cause : testCase.causes)
        known.ids.try_emplace(
            cause, getFindingId(listsCauses ? testCase.causes.front() : cause));
    }
  }
  return known;
}

std::string KnownCauses::getId(StringRef cause) const {
  return contains(cause) ? ids.at(cause) : getFindingId(cause);
}
