// Holds a new compiler to an old one, on cases and on fresh programs.

#ifndef BUFSMITH_FUZZ_BASELINEGATE_H
#define BUFSMITH_FUZZ_BASELINEGATE_H

#include "fuzz/Explorer.h"
#include "fuzz/Gate.h"
#include "harness/triage/Diagnosis.h"

namespace bufsmith {

/// A compiler, and ways to make sure of what it does with a program.
class GateSide {
public:
  explicit GateSide(const JudgeOptions &options);

  /// Whether every one of `runs` fresh runs of `trial` is right, on either
  /// heap.
  bool isAlwaysRight(const Trial &trial, unsigned runs);
  /// Whether every one of them is a finding, on one heap at least.
  bool isAlwaysWrong(const Trial &trial, unsigned runs);

  Judge judge;

private:
  /// A tool on a heap that poisons what is freed, so that a bug that reads it
  /// cannot go unseen by luck.
  std::optional<Judge> poisoned;
};

struct Regression {
  std::string cause;
  /// Reduced, unless no smaller case tells the two compilers apart.
  Case testCase;
  Outcome outcome;
  Verdict oldVerdict = Verdict::Clean;
};

/// Counts pairs of an entry and a variant.
struct BaselineTotals {
  uint64_t programs = 0;
  /// Both compilers gave a verdict, or one could not be had.
  uint64_t compared = 0, skipped = 0;
  uint64_t wrongInBoth = 0, newlyRefused = 0;
  /// The verdicts differed, but that did not hold up when tried again.
  uint64_t unsteady = 0;
  /// Clean under both, and what those used in sum.
  uint64_t measured = 0;
  MemoryUse oldMemory, newMemory;
};

class BaselineGate {
public:
  BaselineGate(const JudgeOptions &oldOptions, const JudgeOptions &newOptions);

  /// Its `EXPECT` line does not matter: the old compiler says what to expect.
  llvm::Expected<GateResult> replay(const Case &testCase);
  /// Compares the next `count` programs of the campaign with `seed`.
  void explore(uint64_t seed, size_t count);

  BaselineTotals totals;
  /// One for each cause.
  std::vector<Regression> regressions;
  /// How many fresh programs had each fault in the old compiler alone.
  std::map<std::string, uint64_t> fixes;

private:
  enum class Change { None, Better, Worse };
  Change count(const Outcome &before, const Outcome &after);
  bool confirm(const Trial &trial, GateSide &wrong, GateSide &right);
  void reduce(const Trial &trial, const Outcome &failure, Verdict oldVerdict);
  void compare(const Subject &subject, llvm::ArrayRef<Outcome> before,
               llvm::ArrayRef<Outcome> after);

  GateSide oldSide, newSide;
  /// These see only the faults that the old compiler does not have.
  Judge reducer, linkedReducer;
  /// Of the old compiler, to steer around what it gets wrong or cannot read.
  Tally tally;
  ToolLimits limits;
  /// By the kind of failure, to bound the work that goes into repeats.
  llvm::StringMap<unsigned> reductions;
};

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_BASELINEGATE_H
