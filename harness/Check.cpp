// `Judge::check`: from the outcomes of a case to one confirmed verdict for each
// of its entries.

#include "harness/Judge.h"
#include "harness/Program.h"
#include "harness/Variants.h"
#include "harness/triage/Blame.h"

using namespace bufsmith;
using namespace llvm;

/// Whether `finding` goes away once the functions with a body no longer say how
/// they access their arguments. MLIR trusts that, even against the body.
static bool restsOnAccessAttributes(Judge &judge, Case testCase,
                                    const Outcome &finding) {
  constexpr StringLiteral access = "bufferization.access";
  auto module =
      StringRef(testCase.ir).contains(access)
          ? expectedToOptional(parseProgram(testCase, judge.getContext()))
          : std::nullopt;
  if (!module)
    return false;
  bool removedAny = false;
  for (auto function : (*module)->getOps<mlir::func::FuncOp>())
    for (unsigned i = 0;
         i < function.getNumArguments() && !function.isExternal(); ++i)
      removedAny |= static_cast<bool>(function.removeArgAttr(i, access));
  if (!removedAny)
    return false;
  testCase.ir = printProgram(**module);
  auto outcomes =
      expectedToOptional(judge.run({.program = testCase,
                                    .entry = finding.function,
                                    .variants = {finding.variant}}));
  return outcomes && outcomes->front().verdict == Verdict::Clean;
}

/// Runs a finding again in a fresh worker and names its pass. A finding that
/// does not come back gives way to what that run shows.
static Expected<Outcome> confirm(Judge &judge, const Case &testCase,
                                 const Outcome &finding) {
  judge.replaceWorker();
  Outcomes again = judge.run({.program = testCase,
                              .entry = finding.function,
                              .variants = {finding.variant},
                              .engine = judge.getOptions().engine});
  if (!again)
    return again.takeError();
  Outcome outcome = std::move(again->front());
  if (!isFinding(outcome.verdict) || !outcome.pass.empty())
    return outcome;
  if (restsOnAccessAttributes(judge, testCase, outcome))
    return Outcome{
        .function = outcome.function,
        .variant = outcome.variant,
        .verdict = Verdict::Undefined,
        .detail =
            "a bufferization.access attribute is not true of its function"};
  outcome.pass = blamePass(judge, testCase, outcome).pass;
  return outcome;
}

/// Sums up one entry's outcomes, of which the last is the reference's. Short of
/// a finding, the first variant speaks for all.
static Expected<Judgement> sumUp(Judge &judge, const Case &testCase,
                                 MutableArrayRef<Outcome> outcomes) {
  auto isConfirmed = [&](Outcome &outcome) -> Expected<bool> {
    if (isFinding(outcome.verdict))
      if (Error error = confirm(judge, testCase, outcome).moveInto(outcome))
        return error;
    return isFinding(outcome.verdict);
  };

  Judgement judgement;
  Expected<bool> found = isConfirmed(outcomes.back());
  if (!found)
    return found.takeError();
  if (*found)
    judgement.reference = outcomes.back();
  for (Outcome &outcome : outcomes.drop_back()) {
    if (!(found = isConfirmed(outcome)))
      return found.takeError();
    if (*found || &outcome == &outcomes.front())
      judgement.outcome = outcome;
    if (*found)
      break;
  }
  return judgement;
}

Expected<std::vector<Judgement>> Judge::check(const Case &testCase) {
  if (!testCase.headerError.empty())
    return createStringError(testCase.file + ": " + testCase.headerError);
  const JudgeOptions &options = getOptions();
  Trial trial{.program = testCase, .engine = options.engine};
  StringRef pipeline =
      options.pipeline.empty() ? testCase.pipeline : options.pipeline;
  if (!pipeline.empty())
    trial.variants = {{pipeline.str()}, getReferenceVariant()};

  Outcomes outcomes = run(trial);
  if (!outcomes)
    return outcomes.takeError();
  if (outcomes->empty())
    return std::vector<Judgement>{
        {{.detail = "there is no function that has a body and no caller"}}};

  std::vector<Judgement> judgements;
  for (MutableArrayRef<Outcome> rest = *outcomes; !rest.empty();) {
    MutableArrayRef<Outcome> ofEntry = rest.take_while(
        [&](const Outcome &o) { return o.function == rest.front().function; });
    rest = rest.drop_front(ofEntry.size());
    if (Error error =
            sumUp(*this, testCase, ofEntry).moveInto(judgements.emplace_back()))
      return error;
  }
  return judgements;
}
