// Turns the runs of one compiled program into a verdict, for either engine.

#ifndef BUFSMITH_HARNESS_WORKER_ASSESS_H
#define BUFSMITH_HARNESS_WORKER_ASSESS_H

#include "harness/Outcome.h"
#include "harness/Pipeline.h"
#include "harness/jit/Jit.h"
#include "harness/worker/Feedback.h"
#include "oracles/Boundary.h"

namespace bufsmith {

/// What `steps` promise about the results of the entry `compiled`.
ResultOwnership getPromisedOwnership(llvm::ArrayRef<PassStep> steps,
                                     mlir::func::FuncOp compiled);

/// Relates the entry that `steps` made to its source.
mlir::FailureOr<Boundary> inferBoundary(mlir::func::FuncOp source,
                                        mlir::func::FuncOp compiled,
                                        llvm::ArrayRef<PassStep> steps);

using OpCounts = llvm::DenseMap<mlir::OperationName, unsigned>;

/// The ops that may round differently once they are folded or rewritten. If
/// stock passes leave them all, no bounds on rounding errors are needed, which
/// in a short format can hide much.
OpCounts countRoundingOps(mlir::ModuleOp module);

/// A compiled entry, and what it must do.
struct Assessment {
  mlir::func::FuncOp compiled;
  const Boundary &boundary;
  llvm::ArrayRef<ExpectedRun> runs;
  bool leaksAllowed;
  /// The interpreter must get the very same floats as from the source.
  bool sameArithmetic = false;
  /// Otherwise the JIT ran the source.
  bool sourceWasInterpreted = true;
  /// The passes are known not to pad or tile, which can add much work.
  bool keepsWork = false;

  Outcome interpret(Feedback *feedback) const;

  Outcome execute(Jit &jit) const;
};

/// The outcome when both engines ran. The interpreter knows which faults belong
/// to bufferization; `preferJit` picks whose words describe a shared finding.
Outcome reconcile(Outcome interpreted, Outcome executed, bool preferJit);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_ASSESS_H
