// Indices, sizes, trip counts and conditions. Most arrive as parameters, so
// that folding cannot hide them and each input can take its own path.

#ifndef BUFSMITH_GENERATORS_INDICES_H
#define BUFSMITH_GENERATORS_INDICES_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

mlir::Value getIndexConstant(ProgramBuilder &b, int64_t value);
/// An index that has exactly `value`.
mlir::Value getIndex(ProgramBuilder &b, PerInput value);
/// An attribute for a static size.
mlir::OpFoldResult getSize(ProgramBuilder &b, const Dim &dim);
llvm::SmallVector<mlir::OpFoldResult> getSizes(ProgramBuilder &b,
                                               const Form &form);
llvm::SmallVector<mlir::Value> getDynamicSizes(ProgramBuilder &b,
                                               const Form &form);

/// An index in [0, `highest`].
mlir::Value drawIndex(ProgramBuilder &b, PerInput highest);
/// The indices of an element. The form must have elements.
llvm::SmallVector<mlir::Value> drawPosition(ProgramBuilder &b,
                                            const Form &form);
/// Lets later ops in the current scope index with `index`.
void defineIndex(ProgramBuilder &b, Index index);

constexpr int64_t maxTripCount = 3;
/// Mostly zero, one and many, each on some input.
PerInput drawTripCount(ProgramBuilder &b);

/// An `i1` that is true where `value` is not zero.
mlir::Value getCondition(ProgramBuilder &b, PerInput value);
/// True on some inputs and false on others.
PerInput drawTruths(ProgramBuilder &b);
mlir::Value drawCondition(ProgramBuilder &b);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_INDICES_H
