// PIPELINE: canonicalize
// INPUT: dense<[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[10, 11, 12], [13, 14, 15], [16, 17, 18]], [[19, 20, 21], [22, 23, 24], [25, 26, 27]]]> : tensor<3x3x3xi32>, dense<[[11], [12], [13]]> : tensor<3x1xi32>, 1 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from OpWithOffsetSizesAndStridesConstantArgumentFolder on memref.subview
// CAUSE: canonicalize: crash in mlir::memref::SubViewOp::getDroppedDims
// The dropped dimension of a subview with non-unit steps is not found, so folding keeps the rank.
func.func @main(%arg0: memref<3x3x3xi32>, %arg1: memref<3x1xi32>, %arg2: index) {
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg0[0, %c1, %arg2] [3, 1, 1] [1, 2, 2] : memref<3x3x3xi32> to memref<3x1xi32, strided<[9, 6], offset: ?>>
  memref.copy %arg1, %subview : memref<3x1xi32> to memref<3x1xi32, strided<[9, 6], offset: ?>>
  return
}
