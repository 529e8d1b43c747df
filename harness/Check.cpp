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
      // "read-write" promises nothing, so it cannot be false.
      if (auto mode = function.getArgAttrOfType<mlir::StringAttr>(i, access);
          mode && mode != "read-write")
        removedAny |= static_cast<bool>(function.removeArgAttr(i, access));
  if (!removedAny)
    return false;
  testCase.ir = printProgram(**module);
  std::optional<Outcome> outcome =
      judge.runOne({.program = testCase,
                    .entry = finding.function,
                    .variants = {finding.variant}});
  return outcome && outcome->verdict == Verdict::Clean;
}

/// Runs a finding again in fresh workers and names its pass. One that does not
/// come back stands only if its pass is seen to use memory that it has freed.
static Outcome confirm(Judge &judge, const Case &testCase,
                       const Outcome &finding) {
  Trial trial{.program = testCase,
              .entry = finding.function,
              .variants = {finding.variant},
              .engine = judge.getOptions().engine};
  Outcome outcome = judge.confirm(trial).value_or(
      Outcome{.function = finding.function,
              .variant = finding.variant,
              .detail = "a fresh worker could not read it"});
  if (!isFinding(outcome.verdict)) {
    if (std::optional<Outcome> crash = findUseOfFreedMemory(judge, trial))
      return *crash;
    outcome.note = ("an earlier run gave " + toString(finding.verdict) +
                    ", which fresh workers did not repeat")
                       .str();
    return outcome;
  }
  if (!outcome.pass.empty())
    return outcome;
  if (restsOnAccessAttributes(judge, testCase, outcome))
    return {.function = outcome.function,
            .variant = outcome.variant,
            .verdict = Verdict::Undefined,
            .detail =
                "a bufferization.access attribute is not true of its function"};
  outcome.pass = blamePass(judge, testCase, outcome, /*impatient=*/false).pass;
  return outcome;
}

/// Sums up one entry's outcomes, of which the last is the reference's. Short of
/// a finding, the first variant speaks for all.
static Judgement sumUp(Judge &judge, const Case &testCase,
                       MutableArrayRef<Outcome> outcomes) {
  auto isConfirmed = [&](Outcome &outcome) {
    if (isFinding(outcome.verdict))
      outcome = confirm(judge, testCase, outcome);
    return isFinding(outcome.verdict);
  };

  Judgement judgement;
  if (isConfirmed(outcomes.back()))
    judgement.reference = outcomes.back();
  auto *found = find_if(outcomes.drop_back(), isConfirmed);
  judgement.outcome = found == &outcomes.back() ? outcomes.front() : *found;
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

  Outcomes outcomes = runWarm(trial);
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
    judgements.push_back(sumUp(*this, testCase, ofEntry));
  }
  return judgements;
}
