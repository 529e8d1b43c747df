// Shrinks a failing case. Every step that it accepts verifies, stays well
// defined, and fails in the same way in the same pass.

#ifndef BUFSMITH_HARNESS_REDUCE_REDUCER_H
#define BUFSMITH_HARNESS_REDUCE_REDUCER_H

#include "harness/triage/Diagnosis.h"

namespace bufsmith {

struct Reduction {
  /// Cases that failed: the best, and then some of those that led to it.
  std::vector<Case> cases;
  /// The cause that it stopped at, if the observer had enough of that.
  std::string repeatedCause;
};

/// Reduces `testCase`, of which `blamed` is the outcome that `blamePass` gave.
Reduction reduceCase(Judge &judge, const Case &testCase, const Outcome &blamed,
                     const TriageObserver &observer, bool impatient);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_REDUCE_REDUCER_H
