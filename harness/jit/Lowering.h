// Lowers a bufferized module to the LLVM dialect, with calls to the executor's
// runtime for whatever allocates, frees, copies or prints.

#ifndef BUFSMITH_HARNESS_JIT_LOWERING_H
#define BUFSMITH_HARNESS_JIT_LOWERING_H

#include "harness/jit/Protocol.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/StringSet.h"

#include <memory>

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace bufsmith::jit {

/// An op that became a call to the runtime.
struct Site {
  mlir::OperationName name;
  mlir::Location location;
  /// What it prints.
  mlir::Type type;
  /// What it asserts.
  mlir::StringAttr message;
};

/// What running the lowered program takes, and what explains its traps.
struct Linkage {
  mlir::FunctionType signature;
  std::vector<Site> sites;
  std::vector<wire::Buffer> globals;
  std::vector<mlir::StringAttr> globalNames;
  llvm::DenseMap<mlir::StringAttr, wire::Word> globalIndices;
  llvm::StringSet<> printFunctions;
};

/// Keeps its patterns and passes from one module to the next.
class Lowering {
public:
  Lowering(mlir::MLIRContext &context, llvm::StringRef extraLowering);
  ~Lowering();

  /// Emits a diagnostic when it fails.
  mlir::FailureOr<Linkage> run(mlir::ModuleOp module, llvm::StringRef entry);

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

/// Erases what `entry` cannot reach.
void eraseUnreachable(mlir::ModuleOp module, mlir::func::FuncOp entry);

/// Turns the tensors in signatures into memrefs. Fails on any other tensor.
mlir::LogicalResult convertTensorBoundaries(mlir::ModuleOp module);

/// Moves the globals and the print functions from `module` to `linkage`. Fails
/// on an external function that the runtime lacks.
mlir::LogicalResult extractLinkage(mlir::ModuleOp module, Linkage &linkage);

/// Adds patterns for transfers, gathers and scatters on any strided buffer.
void populateVectorAccessPatterns(mlir::RewritePatternSet &patterns);

/// Replaces `op` by its one block, and its results by what that yields.
void inlineBody(mlir::Operation *op);

/// Declares the runtime's functions, and marks the scopes of stack buffers.
void attachRuntime(mlir::ModuleOp module);

/// Adds patterns that outrank MLIR's own. They refer to `linkage`.
void populateRuntimePatterns(const mlir::LLVMTypeConverter &converter,
                             mlir::RewritePatternSet &patterns,
                             Linkage &linkage);

} // namespace bufsmith::jit

#endif // BUFSMITH_HARNESS_JIT_LOWERING_H
