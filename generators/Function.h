// What the generator knows about a function and the values in it.

#ifndef BUFSMITH_GENERATORS_FUNCTION_H
#define BUFSMITH_GENERATORS_FUNCTION_H

#include "generators/Form.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace bufsmith {

struct Slice;

/// How a value came about, as far as aliasing goes.
enum class Origin {
  /// New, or computed into a destination.
  Computed,
  Argument,
  Constant,
  View,
  Cast,
  /// One of several values: the result of a select, region, call or branch.
  Merged,
  Stack,
};

struct Fact {
  mlir::Value value;
  Form form;
  Origin origin = Origin::Computed;
  /// False when an element may be undefined.
  bool isDefined = true;
  /// Written or passed on since it was last read.
  bool isStale = false;
  /// How many scopes of its function enclose it.
  unsigned depth = 0;
  /// Set for a slice of `whole`, and for what was computed into that slice.
  std::shared_ptr<const Slice> slice;
  mlir::Value whole;
};

/// An index, and the range that it stays in.
struct Index {
  mlir::Value value;
  PerInput low, high;
};

struct Parameter {
  Form form;
  /// Set when the body relies on the value that callers pass.
  std::optional<PerInput> known;
};

/// A function gains a parameter whenever its body wants one, and its callers
/// are built afterwards.
struct Function {
  bool mayBeOnStack(const Fact &fact) const {
    return (usesStack || fact.origin == Origin::Stack) &&
           !llvm::is_contained(
               {Origin::Computed, Origin::Argument, Origin::Constant},
               fact.origin);
  }

  mlir::func::FuncOp op;
  bool isEntry = false;
  std::vector<Parameter> parameters;
  /// Fixed by the first return or recursive call.
  std::optional<llvm::SmallVector<Form>> results;
  mlir::func::CallOp selfCall;

  /// The values in scope, oldest first.
  std::vector<Fact *> values;
  std::vector<Index> localIndices;
  /// Parameters and constants, which are always in scope.
  std::vector<Index> indexParameters, conditionParameters;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;

  /// About how many ops one call runs at most.
  double cost = 0;
  /// It uses memory that calls running in parallel would race on.
  bool hasSharedEffects = false;
  bool usesStack = false;
  bool isFinished = false;
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_FUNCTION_H
