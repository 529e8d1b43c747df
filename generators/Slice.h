// Draws parts of tensors and buffers that are in bounds on every input.

#ifndef BUFSMITH_GENERATORS_SLICE_H
#define BUFSMITH_GENERATORS_SLICE_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

struct Slice {
  /// What the slice is a part of, and the part, which may lack unit dimensions.
  Form whole, part;
  llvm::SmallVector<mlir::OpFoldResult> offsets, sizes, strides;
};

using SharedSlice = std::shared_ptr<const Slice>;

bool canSlice(const Form &whole);
/// Whether it can be sliced, and has two rows or more on every input.
bool canSplitRows(const Form &whole);
/// Whether some slice of `whole` has the shape and element of `part`.
bool canSlice(const Form &whole, const Form &part);
SharedSlice drawSlice(ProgramBuilder &b, const Form &whole);
SharedSlice drawSlice(ProgramBuilder &b, const Form &whole, const Form &part);
/// The `size` entries from `offset` along dimension `axis`.
SharedSlice getBand(ProgramBuilder &b, const Form &whole, unsigned axis,
                    mlir::OpFoldResult offset, Dim size);

/// A `tensor.extract_slice`, or a `memref.subview` cast to `slice.part`.
mlir::Value buildSlice(ProgramBuilder &b, mlir::Value whole,
                       const Slice &slice);
/// Builds the slice and defines it.
mlir::Value defineSlice(ProgramBuilder &b, mlir::Value whole,
                        const SharedSlice &slice);
/// Builds a `tensor.insert_slice` and defines its result.
Fact &defineInsertion(ProgramBuilder &b, mlir::Value part, mlir::Value whole,
                      const Slice &slice);
/// Builds a few statements that start from the tensor `part`, and returns a
/// defined tensor of its form, mostly one that was computed into it.
mlir::Value buildUpdate(ProgramBuilder &b, mlir::Value part);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_SLICE_H
