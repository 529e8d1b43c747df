// `diagnose`: confirms, blames, reduces and explains a finding.

#include "harness/Program.h"
#include "harness/Variants.h"
#include "harness/reduce/Reducer.h"
#include "harness/triage/Blame.h"
#include "harness/triage/Cause.h"
#include "harness/triage/Explain.h"

using namespace bufsmith;
using namespace llvm;

static std::optional<Outcome> runOne(Judge &judge, const Trial &trial) {
  std::optional<std::vector<Outcome>> outcomes =
      expectedToOptional(judge.run(trial));
  if (!outcomes || outcomes->empty())
    return std::nullopt;
  return std::move(outcomes->front());
}

/// Gives the outcome if `trial` fails in a fresh worker. Where the compiler
/// reads memory that it has freed, that may take more than one.
static std::optional<Outcome> confirm(Judge &judge, const Trial &trial) {
  constexpr int chances = 3;
  for (int chance = 0; chance < chances; ++chance) {
    judge.replaceWorker();
    std::optional<Outcome> outcome = runOne(judge, trial);
    if (outcome && isFinding(outcome->verdict))
      return outcome;
  }
  return std::nullopt;
}

static std::string getIrBeforeLastPass(Judge &judge, const Case &reduced) {
  PassSteps steps = cantFail(expandPipeline(reduced.pipeline));
  std::optional<Outcome> before = runOne(
      judge, {.program = reduced,
              .variants = {{joinPipeline(ArrayRef(steps).drop_back()), true}},
              .impatient = true,
              .keepIr = true});
  return before ? before->ir : "";
}

/// Gives nothing unless `reduced` fails in a fresh worker.
static std::optional<Diagnosis> describe(Judge &judge, Case reduced,
                                         StringRef pass) {
  // Read back from its file's text, it has the line numbers that users see.
  reduced.causes = {"unknown"};
  reduced = parseCases(reduced.str(), reduced.file).front();
  auto module = expectedToOptional(parseProgram(reduced, judge.getContext()));
  if (!module)
    return std::nullopt;
  // So few ops take a pass a thousandth of even the impatient limit.
  constexpr unsigned fewOps = 30;
  Trial trial{.program = reduced,
              .variants = {{reduced.pipeline}},
              .impatient = countOps(**module) <= fewOps,
              .keepIr = true};
  std::optional<Outcome> outcome = confirm(judge, trial);
  if (!outcome)
    return std::nullopt;
  if (outcome->pass.empty())
    outcome->pass = pass;

  // A pass that uses memory it has freed goes wrong in many ways, which all
  // become one crash at the first such use.
  trial.poisonFreedMemory = true;
  std::optional<Outcome> poisoned = runOne(judge, trial);
  bool crashesPoisoned = poisoned &&
                         poisoned->verdict == Verdict::CompilerCrash &&
                         poisoned->pass == outcome->pass;
  if (crashesPoisoned && (outcome->verdict != Verdict::CompilerCrash ||
                          getSymptom(*outcome) != getSymptom(*poisoned)))
    outcome->note =
        "the pass uses memory that it has freed, so the symptom varies";

  Diagnosis diagnosis{
      .cause = describeCause(**module, crashesPoisoned ? *poisoned : *outcome),
      .reduced = std::move(reduced),
      .outcome = std::move(*outcome)};
  diagnosis.reduced.causes = {diagnosis.cause};
  diagnosis.reduced.expected = {diagnosis.outcome.verdict};
  return diagnosis;
}

std::optional<Diagnosis> bufsmith::findCause(Judge &judge, const Case &testCase,
                                             const Outcome &failure,
                                             ReductionProgress progress) {
  std::optional<Outcome> confirmed =
      confirm(judge, {.program = testCase,
                      .entry = failure.function,
                      .variants = {failure.variant},
                      .impatient = true});
  if (!confirmed)
    return std::nullopt;
  Outcome blamed = blamePass(judge, testCase, *confirmed);
  std::vector<Case> history = reduceCase(judge, testCase, blamed, progress);

  // Backs off ever faster, to the last case that fails reliably.
  std::optional<Diagnosis> diagnosis;
  for (size_t back = 1; !diagnosis && back < 2 * history.size(); back *= 2)
    diagnosis = describe(
        judge, history[history.size() - std::min(back, history.size())],
        blamed.pass);
  if (!diagnosis)
    return std::nullopt;

  Case &original = diagnosis->original = testCase;
  original.pipeline = failure.variant.pipeline;
  original.leaksAllowed = failure.variant.leaksAllowed;
  original.causes = {diagnosis->cause};
  original.expected = {confirmed->verdict};
  return diagnosis;
}

void bufsmith::completeDiagnosis(Judge &judge, Diagnosis &diagnosis) {
  const Case &reduced = diagnosis.reduced;
  Outcome &outcome = diagnosis.outcome;
  explain(judge, diagnosis);
  diagnosis.irBefore = getIrBeforeLastPass(judge, reduced);
  diagnosis.irAfter = std::exchange(outcome.ir, {});
  outcome.irOrigins.clear();
  if (!outcome.interpreted || judge.getOptions().engine == Engine::Interpreter)
    return;

  // The reference runs too, as the third opinion on what is right.
  std::optional<std::vector<Outcome>> executed = expectedToOptional(
      judge.run({.program = reduced,
                 .variants = {{reduced.pipeline}, getReferenceVariant()},
                 .engine = Engine::Jit}));
  if (!executed || executed->empty())
    return;
  const Outcome &variant = executed->front(), &reference = executed->back();
  outcome.jitted = variant.jitted;
  outcome.loweringFault = variant.loweringFault;
  diagnosis.visibleToStockTools = variant.jitted && variant.note.empty();
  if (isFinding(reference.verdict))
    outcome.note = "the reference fails too, so an op's model is at fault";
}

std::optional<Diagnosis> bufsmith::diagnose(Judge &judge, const Case &testCase,
                                            const Outcome &failure,
                                            ReductionProgress progress) {
  std::optional<Diagnosis> diagnosis =
      findCause(judge, testCase, failure, progress);
  if (diagnosis)
    completeDiagnosis(judge, *diagnosis);
  return diagnosis;
}
