// Turns a module in the LLVM dialect into an instrumented object file.

#ifndef BUFSMITH_HARNESS_JIT_CODEGENERATOR_H
#define BUFSMITH_HARNESS_JIT_CODEGENERATOR_H

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace bufsmith::jit {

struct MachineCode {
  std::string object;
  /// The words that the largest call or return takes.
  size_t frameWords = 0;
};

/// Keeps its target machine and passes from one module to the next.
class CodeGenerator {
public:
  explicit CodeGenerator(mlir::MLIRContext &context);
  ~CodeGenerator();

  /// Exports `entry` as `wire::symbol::entry`. Emits a diagnostic when it
  /// fails.
  mlir::FailureOr<MachineCode> run(mlir::ModuleOp module,
                                   llvm::StringRef entry);

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

/// Gives every defined or variadic function the type `void (ptr frame)`, and
/// splits aggregates into scalars. Returns the words that a frame needs.
size_t passValuesInFrames(llvm::Module &module);

} // namespace bufsmith::jit

#endif // BUFSMITH_HARNESS_JIT_CODEGENERATOR_H
