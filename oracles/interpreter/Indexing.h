// The index arithmetic that ops of several dialects share.

#ifndef BUFSMITH_ORACLES_INTERPRETER_INDEXING_H
#define BUFSMITH_ORACLES_INTERPRETER_INDEXING_H

#include "mlir/IR/AffineMap.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "oracles/interpreter/Machine.h"

namespace bufsmith::interpreter {

/// `inputs` holds `numDims` dimensions, then the symbols.
int64_t evaluate(Machine &m, mlir::AffineExpr expr,
                 llvm::ArrayRef<int64_t> inputs, unsigned numDims);
Indices evaluate(Machine &m, mlir::AffineMap map,
                 llvm::ArrayRef<int64_t> inputs);

/// A part of `whole`, which must lie within it. Empty `strides` are all 1.
View slice(Machine &m, const View &whole, llvm::ArrayRef<int64_t> offsets,
           llvm::ArrayRef<int64_t> sizes, llvm::ArrayRef<int64_t> strides = {});
/// The part that `op` names, without the unit dimensions that `partType` lacks.
View slice(Machine &m, const View &whole,
           mlir::OffsetSizeAndStrideOpInterface op, mlir::ShapedType partType);

/// The elements of a tensor or vector in another shape of the same size.
View reshape(Machine &m, const View &source, llvm::ArrayRef<int64_t> shape);
/// The elements of a one-dimensional view, as sizes or indices.
Indices loadIndices(Machine &m, const View &list);
/// Whether the lane at `indices` is on. A null `mask` has all lanes on.
bool isActive(Machine &m, const View *mask, llvm::ArrayRef<int64_t> indices);
/// Replaces `values` by one index value for each of `indices`.
void assignIndices(Slots &values, llvm::ArrayRef<int64_t> indices);

} // namespace bufsmith::interpreter

#endif // BUFSMITH_ORACLES_INTERPRETER_INDEXING_H
