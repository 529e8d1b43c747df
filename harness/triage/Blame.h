// Names the first pass after which a program misbehaves.

#ifndef BUFSMITH_HARNESS_TRIAGE_BLAME_H
#define BUFSMITH_HARNESS_TRIAGE_BLAME_H

#include "harness/Judge.h"
#include "harness/Pipeline.h"

namespace bufsmith {

/// `steps` as a variant that may leak unless they are meant to deallocate, and
/// `leaksAllowed` is false.
Variant getPartialVariant(llvm::ArrayRef<PassStep> steps, bool leaksAllowed);

/// Gives the outcome of the shortest start of `failure`'s pipeline that goes
/// wrong, with `pass` naming the last pass of that start.
Outcome blamePass(Judge &judge, const Case &testCase, const Outcome &failure,
                  bool impatient = true);

/// A pass that uses memory it has freed goes wrong in many ways, or in none.
/// Gives the crash at the first such use in `trial`, with that memory poisoned.
std::optional<Outcome> findUseOfFreedMemory(Judge &judge, Trial trial);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_TRIAGE_BLAME_H
