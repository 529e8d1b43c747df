// Replays cases and holds each to its `EXPECT` line.

#ifndef BUFSMITH_FUZZ_GATE_H
#define BUFSMITH_FUZZ_GATE_H

#include "harness/Judge.h"

namespace bufsmith {

/// From best to worst.
enum class GateStatus {
  /// As expected, and no finding is.
  Passed,
  /// A known bug, as expected.
  Known,
  /// Clean, though it was not expected to be.
  Fixed,

  // The rest fail the gate.
  /// Unreadable, refused, undefined or unsupported, and not expected to be.
  Unjudged,
  /// A known bug with a finding that it does not list.
  Changed,
  /// A finding where none is expected.
  Regressed,
};

constexpr bool failsGate(GateStatus status) {
  return status >= GateStatus::Unjudged;
}

/// The name that users see, such as "regressed".
llvm::StringRef toString(GateStatus status);

/// What one entry's verdict means for a case with the `EXPECT` line `expected`.
GateStatus classify(Verdict verdict, llvm::ArrayRef<Verdict> expected);

struct GateResult {
  std::string file;
  unsigned firstLine = 1;
  GateStatus status = GateStatus::Passed;
  /// What happened, unless the case is simply clean.
  std::string message;
  double seconds = 0;

  /// The file, and the line for a case that is not its first.
  std::string getName() const;
};

GateResult replay(Judge &judge, const Case &testCase);

std::string renderJUnit(llvm::ArrayRef<GateResult> results);

/// Makes regression tests of the fixed cases among `results`, which are those
/// of all the cases in one file. Gives the file's path afterwards: a file with
/// only fixed cases moves from `known/` to a `regressions/` beside it.
llvm::Expected<std::string>
promoteFixedCases(llvm::ArrayRef<GateResult> results);

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_GATE_H
