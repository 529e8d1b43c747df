// Runs bufferized programs as machine code under AddressSanitizer.

#ifndef BUFSMITH_HARNESS_JIT_JIT_H
#define BUFSMITH_HARNESS_JIT_JIT_H

#include "mlir/IR/BuiltinOps.h"
#include "oracles/Execution.h"

#include <memory>
#include <sys/types.h>

namespace bufsmith {

/// A connection to `bufsmith-executor`, the one program that links the ASan
/// runtime. Forked children may use it too. Each `Jit` has a channel and a
/// server process of its own, so a child may die at any moment and leave this
/// fit for the next. The executor ends with the thread that started it.
class Executor {
public:
  /// Does not wait for the executor to be ready.
  static llvm::Expected<std::unique_ptr<Executor>> start();
  ~Executor();

private:
  friend class Jit;
  Executor(int control, pid_t process);

  /// A socket to a new server, which ends when the socket is closed.
  llvm::Expected<int> openChannel();

  int control;
  pid_t process;
  pid_t owner;
};

/// Lowers and instruments programs in this process, and runs them in an
/// executor. MLIR's lowering can crash, so this belongs in a worker. Making one
/// costs more than a run does, so keep it; it does not survive a fork.
class Jit {
public:
  /// `extraLowering` is a pass pipeline that runs before our own lowering.
  Jit(mlir::MLIRContext &context, Executor &executor,
      llvm::StringRef extraLowering = "");
  ~Jit();

  /// Compiles `module` once, which destroys its contents, and gives one
  /// observation for each call of the function `entry`. It stops after the
  /// first that has a fault. The error says why the module does not lower, or
  /// which external function it may not call.
  llvm::Expected<std::vector<Observation>>
  run(mlir::ModuleOp module, llvm::StringRef entry, llvm::ArrayRef<Call> calls);

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_JIT_JIT_H
