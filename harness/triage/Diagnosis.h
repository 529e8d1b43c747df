// A failing case, blamed, reduced and traced to its cause.

#ifndef BUFSMITH_HARNESS_TRIAGE_DIAGNOSIS_H
#define BUFSMITH_HARNESS_TRIAGE_DIAGNOSIS_H

#include "harness/Judge.h"

namespace bufsmith {

struct Diagnosis {
  /// What sets this bug apart, in a line. Equal causes are one finding.
  std::string cause;
  /// The reduced case has one entry, `@main`; a pipeline that ends with the
  /// guilty pass; at most one input; and `EXPECT` and `CAUSE` lines.
  Case reduced;
  Case original;
  /// The outcome of the reduced case. Its lines count in `reduced.ir`.
  Outcome outcome;
  /// The decision or the buffer that went wrong, in a sentence or two.
  std::string explanation;
  /// The IR around the guilty pass; after a crash or hang there is none.
  std::string irBefore, irAfter;
  /// The lines to mark, counted from 1, in `reduced.ir` and in `irAfter`.
  std::vector<unsigned> guiltyLines, guiltyLinesAfter;
  /// The JIT shows the fault too, or it is a fault at compile time. Otherwise
  /// only the interpreter sees it, and stock tools may not.
  bool visibleToStockTools = true;
  /// Triage stopped at a cause that its observer had; nothing else is set.
  bool isRepeat = false;
  /// The linked MLIR fails as the external tool does. It is not stored.
  bool isShared = false;
};

llvm::json::Value toJSON(const Diagnosis &diagnosis);
bool fromJSON(const llvm::json::Value &json, Diagnosis &diagnosis,
              llvm::json::Path path);

/// The ID of the finding that has `cause`: fit for a file name, and the same on
/// every machine.
std::string getFindingId(llvm::StringRef cause);

/// Called after each trial, with a way to print the best case so far. Returns
/// false to stop.
using ReductionProgress = llvm::function_ref<bool(
    llvm::function_ref<Case()> printBest, unsigned ops)>;

struct TriageObserver {
  ReductionProgress onProgress;
  /// Asked once little is left to reduce: whether it needs no further case of
  /// this cause. The last steps and the fresh workers cost the most.
  llvm::function_ref<bool(llvm::StringRef cause)> hasEnoughOf;
};

/// Diagnoses `failure`, an outcome of `testCase` that is a finding. Gives
/// nothing if it does not happen again in a fresh worker.
std::optional<Diagnosis> diagnose(Judge &judge, const Case &testCase,
                                  const Outcome &failure,
                                  ReductionProgress progress = {});

/// The two halves of `diagnose`. A repeat of a finding needs only the first,
/// which gives the cause, the two cases and the outcome.
std::optional<Diagnosis> findCause(Judge &judge, const Case &testCase,
                                   const Outcome &failure,
                                   const TriageObserver &observer = {});
/// The experiments that explain a fault go to `linked` if it shares the fault.
void completeDiagnosis(Judge &judge, Diagnosis &diagnosis,
                       Judge *linked = nullptr);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_TRIAGE_DIAGNOSIS_H
