// Relates a compiled entry to its source. Passes change signatures: a result
// may become an out-param, or be dropped for being the same as an
// argument, and ownership flags may follow the results.

#ifndef BUFSMITH_ORACLES_BOUNDARY_H
#define BUFSMITH_ORACLES_BOUNDARY_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracles/Execution.h"

namespace bufsmith {

/// A run of the source program that ended well.
struct ExpectedRun {
  Input input;
  bool scatter = false;
  Observation observation;
};

struct Mismatch {
  std::string detail, expected, actual;
};

class Boundary {
public:
  /// Fails where the signatures cannot be related.
  static mlir::FailureOr<Boundary> infer(mlir::func::FuncOp source,
                                         mlir::func::FuncOp compiled,
                                         ResultOwnership ownership,
                                         bool bufferized);

  Call makeCall(const ExpectedRun &run) const;

  /// Compares results, printed values and what memref arguments hold.
  std::optional<Mismatch> compare(const Observation &expected,
                                  const Observation &actual) const;

  enum class Route { Returned, OutParam, Dropped };
  /// The route of each result of the source.
  using Routing = llvm::SmallVector<Route>;
  llvm::ArrayRef<Routing> getRoutings() const { return routings; }

private:
  void findRoutings(mlir::TypeRange wanted, mlir::TypeRange returned,
                    mlir::TypeRange outParams, Routing &routing);
  std::optional<Mismatch> compareResults(const Routing &routing,
                                         const Observation &expected,
                                         const Observation &actual) const;

  /// Results of one type can be routed in several ways; any may be right.
  llvm::SmallVector<Routing, 1> routings;
  llvm::SmallVector<bool> readOnly;
  /// The arguments that are memrefs in the source too.
  llvm::SmallVector<unsigned> sharedArguments;
  ResultOwnership ownership = ResultOwnership::Any;
  bool bufferized = false;
};

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_BOUNDARY_H
