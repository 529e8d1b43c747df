// Runs single passes in this process, and tells a pass that declines from one
// whose output does not verify.

#ifndef BUFSMITH_HARNESS_WORKER_PASSRUNNER_H
#define BUFSMITH_HARNESS_WORKER_PASSRUNNER_H

#include "harness/Outcome.h"
#include "harness/Pipeline.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace bufsmith {

class PassRunner {
public:
  explicit PassRunner(mlir::MLIRContext &context) : context(context) {}

  /// Fails if there is no such pass, or no such option.
  llvm::Error prepare(const PassStep &step);

  /// Runs a prepared step without verifying. If the pass fails, gives false and
  /// makes `outcome` a refusal.
  bool run(const PassStep &step, mlir::ModuleOp module, Outcome &outcome);

private:
  mlir::MLIRContext &context;
  /// Kept, since setting up the canonicalizer costs more than running it.
  llvm::StringMap<std::unique_ptr<mlir::PassManager>> managers;
};

/// The outcome of a pass or a verifier that failed with the error `message`.
Outcome describeDiagnostic(Verdict verdict, llvm::StringRef message,
                           unsigned line);

/// If `module` does not verify, gives false and makes `outcome` invalid IR.
bool verifyOutput(mlir::ModuleOp module, Outcome &outcome);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_PASSRUNNER_H
