// Destinations and scalar arithmetic, which many ops need.

#ifndef BUFSMITH_GENERATORS_OPERANDS_H
#define BUFSMITH_GENERATORS_OPERANDS_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

/// A `tensor.empty` or `memref.alloc`. A buffer comes out contiguous.
mlir::Value buildUndefined(ProgramBuilder &b, const Form &form);
/// Builds a `tensor.empty` and defines it as a destination.
mlir::Value defineEmpty(ProgramBuilder &b, const Form &form);
/// An undefined tensor of `form`, old or new.
mlir::Value obtainUndefined(ProgramBuilder &b, const Form &form);
/// Defines a tensor whose elements are all defined, and that may have the
/// buffer of the tensor `undefined`.
void defineFromUndefined(ProgramBuilder &b, mlir::Value undefined);
/// Gives every element of `storage` a value, and returns it in `form`.
mlir::Value buildFill(ProgramBuilder &b, mlir::Value storage, const Form &form);
mlir::Value buildFilled(ProgramBuilder &b, const Form &form);
/// A `tensor.insert` into `tensor`, which must have elements.
mlir::Value buildElementWrite(ProgramBuilder &b, mlir::Value tensor);
/// Casts `buffer` to the layout of `form`, if it has another.
mlir::Value castBuffer(ProgramBuilder &b, mlir::Value buffer, const Form &form);

/// A tensor for an op to compute into, which may be one of its `inputs`. Its
/// elements may be undefined unless the op reads them.
mlir::Value drawDestination(ProgramBuilder &b, const Form &form, bool isRead,
                            mlir::ValueRange inputs = {});

/// Keeps floats small integers.
mlir::Value buildConversion(ProgramBuilder &b, mlir::Value value,
                            mlir::Type type);
/// Depends on both operands, has the type of `x`, and is exact.
mlir::Value buildCombination(ProgramBuilder &b, mlir::Value x, mlir::Value y);
/// As `buildCombination`, and the order of accumulation does not matter.
mlir::Value buildAccumulation(ProgramBuilder &b, mlir::Value total,
                              mlir::Value x);
/// Fills the current scope, the body of an op that computes one element of
/// `type` from the scalars `arguments`, and returns that element.
mlir::Value buildElement(ProgramBuilder &b, mlir::ValueRange arguments,
                         mlir::Type type);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_OPERANDS_H
