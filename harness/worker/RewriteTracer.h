// Finds the rewrite pattern that breaks a program, by judging the IR around
// each pattern that MLIR's greedy driver applies.

#ifndef BUFSMITH_HARNESS_WORKER_REWRITETRACER_H
#define BUFSMITH_HARNESS_WORKER_REWRITETRACER_H

#include "harness/Outcome.h"
#include "mlir/IR/Action.h"
#include "mlir/IR/BuiltinOps.h"

namespace bufsmith {

class RewriteTracer {
public:
  struct Client {
    /// Whether the pass that is running is the one to trace.
    std::function<bool()> isTraced;
    /// Judges a copy of the IR as it is now.
    std::function<Outcome(mlir::ModuleOp)> judge;
    /// Told what to report should the pass crash before the next call.
    std::function<void(const Outcome &)> provideForCrash;
  };

  /// Traces until it is destroyed.
  RewriteTracer(mlir::MLIRContext &context, Client client);
  RewriteTracer(const RewriteTracer &) = delete;
  ~RewriteTracer();

  /// The outcome just after the IR last went from right to wrong. Its `rewrite`
  /// is empty if a fold did that.
  const std::optional<Outcome> &getFault() const { return fault; }

private:
  void handle(llvm::function_ref<void()> execute,
              const mlir::tracing::Action &action);
  void inspect(mlir::ModuleOp module, llvm::StringRef rewrite);
  void provideForCrashIn(llvm::StringRef rewrite);

  mlir::MLIRContext &context;
  Client client;
  /// A dialect conversion applies patterns too, but leaves the IR half done.
  bool inGreedyDriver = false;
  uint64_t lastHash = 0;
  /// Patterns that undo each other would keep the tracer busy for ever.
  unsigned inspectionsLeft = 2000;
  std::optional<Outcome> fault;
};

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_REWRITETRACER_H
