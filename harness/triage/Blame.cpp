#include "harness/triage/Blame.h"

using namespace bufsmith;
using namespace llvm;

Variant bufsmith::getPartialVariant(ArrayRef<PassStep> steps,
                                    bool leaksAllowed) {
  return {joinPipeline(steps), leaksAllowed || !findDeallocation(steps)};
}

Outcome bufsmith::blamePass(Judge &judge, const Case &testCase,
                            const Outcome &failure, bool impatient) {
  PassSteps steps = cantFail(expandPipeline(failure.variant.pipeline));
  // With no deallocation, a leak is the doing of whichever pass
  // first allocates.
  bool anyLeakCounts =
      failure.verdict == Verdict::Leak && !findDeallocation(steps);

  Trial trial{
      .program = testCase, .entry = failure.function, .impatient = impatient};
  for (size_t length = 0; length <= steps.size(); ++length) {
    Variant variant = getPartialVariant(ArrayRef(steps).take_front(length),
                                        failure.variant.leaksAllowed);
    variant.leaksAllowed &= !anyLeakCounts;
    trial.variants.push_back(variant);
  }

  std::vector<Outcome> outcomes =
      expectedToOptional(judge.run(trial)).value_or(std::vector<Outcome>());
  for (auto [length, outcome] : enumerate(outcomes)) {
    // A pass must cope with IR that an earlier one got wrong. But where that
    // left an op that is impossible, folding may just spell it out.
    bool isImpossible = outcome.verdict == Verdict::WrongResult &&
                        !outcome.faultingOp.empty() &&
                        failure.verdict == Verdict::InvalidIr;
    if (isFinding(outcome.verdict) &&
        (failure.pass.empty() || !outcome.pass.empty() || isImpossible)) {
      // A source that leaks does so before any pass.
      outcome.pass = length == 0 ? "" : steps[length - 1].name;
      return outcome;
    }
  }

  // The symptom varies, so there is only the first sighting to go by.
  Outcome outcome = failure;
  if (outcome.pass.empty() && !steps.empty())
    outcome.pass = findPass(steps, ownershipPass) ? ownershipPass.str()
                                                  : steps.back().name;
  if (const PassStep *guilty = findPass(steps, outcome.pass))
    outcome.variant.pipeline = joinPipeline({steps.data(), guilty + 1});
  return outcome;
}

std::optional<Outcome> bufsmith::findUseOfFreedMemory(Judge &judge,
                                                      Trial trial) {
  trial.poisonFreedMemory = true;
  trial.engine = Engine::Interpreter;
  trial.keepIr = false;
  std::optional<Outcome> outcome = judge.runOne(trial);
  if (!outcome || outcome->verdict != Verdict::CompilerCrash)
    return std::nullopt;
  outcome->note =
      "the pass uses memory that it has freed, so the symptom varies";
  return outcome;
}
