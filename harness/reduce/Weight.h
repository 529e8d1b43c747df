// What a reduction makes smaller.

#ifndef BUFSMITH_HARNESS_REDUCE_WEIGHT_H
#define BUFSMITH_HARNESS_REDUCE_WEIGHT_H

#include "mlir/IR/BuiltinOps.h"

namespace bufsmith {

/// An op that may be part of the cause weighs more than the few plain ones that
/// can stand in for it.
constexpr uint64_t tellingWeight = 300;
/// A trait that the fault does not need would name the wrong cause.
constexpr uint64_t traitWeight = 100;

/// Leaves out the traits.
uint64_t weigh(mlir::ModuleOp module);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_REDUCE_WEIGHT_H
