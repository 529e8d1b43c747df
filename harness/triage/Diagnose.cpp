// `diagnose`: confirms, blames, reduces and explains a finding.

#include "harness/Program.h"
#include "harness/Variants.h"
#include "harness/reduce/Reducer.h"
#include "harness/triage/Blame.h"
#include "harness/triage/Cause.h"
#include "harness/triage/Explain.h"

using namespace bufsmith;
using namespace llvm;

static std::optional<Outcome> confirm(Judge &judge, const Trial &trial) {
  std::optional<Outcome> outcome = judge.confirm(trial);
  return outcome && isFinding(outcome->verdict) ? outcome : std::nullopt;
}

static std::string getIrBeforeLastPass(Judge &judge, const Case &reduced) {
  PassSteps steps = cantFail(expandPipeline(reduced.pipeline));
  std::optional<Outcome> before = judge.runOne(
      {.program = reduced,
       .variants = {{joinPipeline(ArrayRef(steps).drop_back()), true}},
       .impatient = true,
       .keepIr = true});
  return before ? before->ir : "";
}

/// The outcome nearest to the root of `outcome`, which `trial` gave: that of
/// the guilty rewrite, or of the first use of freed memory.
static Outcome findTellingOutcome(Judge &judge, Trial trial,
                                  const Outcome &outcome, unsigned ops) {
  constexpr unsigned maxTracedOps = 300;
  trial.keepIr = false;
  trial.impatient = outcome.verdict == Verdict::CompilerHang;
  if (outcome.pass != bufferizePass && ops <= maxTracedOps &&
      outcome.verdict != Verdict::CompilerHang) {
    Trial tracing = trial;
    tracing.traceRewrites = true;
    tracing.engine = Engine::Interpreter;
    std::optional<Outcome> traced = judge.runOne(tracing);
    // Which pattern trips over freed memory is a matter of chance.
    if (traced && isFinding(traced->verdict) && !traced->rewrite.empty() &&
        (traced->verdict != Verdict::CompilerCrash ||
         describeCrashPlace(outcome).empty())) {
      traced->pass = outcome.pass;
      return *traced;
    }
  }
  std::optional<Outcome> crash = findUseOfFreedMemory(judge, trial);
  return crash && crash->pass == outcome.pass ? *crash : outcome;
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
  Trial trial{.program = reduced,
              .variants = {{reduced.pipeline}},
              .impatient = true,
              .keepIr = true};
  // Only the full limit tells a hung pass from a slow one, but one that uses
  // freed memory is at fault either way.
  trial.impatient = is_contained(reduced.expected, Verdict::CompilerHang) &&
                    findUseOfFreedMemory(judge, trial);
  std::optional<Outcome> outcome = confirm(judge, trial);
  if (!outcome)
    return std::nullopt;
  if (outcome->pass.empty())
    outcome->pass = pass;

  Outcome telling =
      findTellingOutcome(judge, trial, *outcome, countOps(**module));
  outcome->rewrite = telling.rewrite;
  bool usesFreedMemory =
      telling.rewrite.empty() && (telling.verdict != outcome->verdict ||
                                  getSymptom(telling) != getSymptom(*outcome));
  if (usesFreedMemory)
    outcome->note = telling.note;

  Diagnosis diagnosis{.cause = describeCause(**module, telling),
                      .reduced = std::move(reduced),
                      .outcome = std::move(*outcome)};
  diagnosis.reduced.causes = {diagnosis.cause};
  std::vector<Verdict> &expected = diagnosis.reduced.expected;
  expected = {diagnosis.outcome.verdict};
  // The gate must take anything from a pass that reads memory it has freed.
  if (usesFreedMemory)
    for (Verdict verdict : {Verdict::CompilerCrash, Verdict::Clean})
      if (!is_contained(expected, verdict))
        expected.push_back(verdict);
  return diagnosis;
}

/// The cause of `failure`, if it is a use of freed memory that `observer` has.
static std::optional<std::string>
recognizeUseOfFreedMemory(Judge &judge, Trial trial, const Outcome &blamed,
                          const TriageObserver &observer) {
  if (!observer.hasEnoughOf || blamed.pass == bufferizePass ||
      blamed.verdict == Verdict::InvalidIr)
    return std::nullopt;
  trial.variants = {blamed.variant};
  std::optional<Outcome> crash = findUseOfFreedMemory(judge, trial);
  std::string place =
      crash && crash->pass == blamed.pass ? describeCrashPlace(*crash) : "";
  if (place.empty() || !observer.hasEnoughOf(place))
    return std::nullopt;
  return place;
}

static std::optional<Diagnosis>
reduceToCause(Judge &judge, const Case &testCase, const Outcome &failure,
              const TriageObserver &observer, bool impatient) {
  Trial trial{.program = testCase,
              .entry = failure.function,
              .variants = {failure.variant},
              .impatient = impatient};
  // Most hits are repeats, and a case that is reported is confirmed anyway.
  std::optional<Outcome> confirmed =
      observer.hasEnoughOf && impatient ? failure : confirm(judge, trial);
  if (!confirmed)
    return std::nullopt;
  Outcome blamed = blamePass(judge, testCase, *confirmed, impatient);
  if (auto cause = recognizeUseOfFreedMemory(judge, trial, blamed, observer))
    return Diagnosis{.cause = *cause, .isRepeat = true};
  auto [cases, repeatedCause] =
      reduceCase(judge, testCase, blamed, observer, impatient);
  if (!repeatedCause.empty())
    return Diagnosis{.cause = repeatedCause, .isRepeat = true};

  std::optional<Diagnosis> diagnosis;
  for (const Case &reduced : cases) {
    diagnosis = describe(judge, reduced, blamed.pass);
    // A pass that was only slow has led the reduction astray.
    if (impatient && is_contained(reduced.expected, Verdict::CompilerHang) &&
        (!diagnosis || getFamily(diagnosis->outcome.verdict) != "crash"))
      return reduceToCause(judge, testCase, failure, observer,
                           /*impatient=*/false);
    if (diagnosis)
      break;
  }
  if (!diagnosis)
    return std::nullopt;

  Case &original = diagnosis->original = testCase;
  original.pipeline = failure.variant.pipeline;
  original.leaksAllowed = failure.variant.leaksAllowed;
  original.causes = {diagnosis->cause};
  original.expected = {confirmed->verdict};
  return diagnosis;
}

std::optional<Diagnosis> bufsmith::findCause(Judge &judge, const Case &testCase,
                                             const Outcome &failure,
                                             const TriageObserver &observer) {
  return reduceToCause(judge, testCase, failure, observer, /*impatient=*/true);
}

void bufsmith::completeDiagnosis(Judge &judge, Diagnosis &diagnosis,
                                 Judge *linked) {
  const Case &reduced = diagnosis.reduced;
  Outcome &outcome = diagnosis.outcome;
  explain(linked && diagnosis.isShared ? *linked : judge, diagnosis);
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
      findCause(judge, testCase, failure, {progress});
  if (diagnosis)
    completeDiagnosis(judge, *diagnosis);
  return diagnosis;
}
