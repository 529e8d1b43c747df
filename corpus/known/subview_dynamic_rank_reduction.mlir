// PIPELINE: canonicalize
// INPUT: dense<[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[10, 11, 12], [13, 14, 15], [16, 17, 18]], [[19, 20, 21], [22, 23, 24], [25, 26, 27]]]> : tensor<3x3x3xi32>, 0 : index, 2 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from OpWithOffsetSizesAndStridesConstantArgumentFolder on memref.subview
// CAUSE: canonicalize: invalid-ir from SubViewOpMemRefCastFolder on memref.subview
// CAUSE: canonicalize: wrong data from SubViewOpMemRefCastFolder on memref.subview
// CAUSE: canonicalize: crash in mlir::RewriterBase::replaceAllOpUsesWith
// CAUSE: canonicalize: wrong data with memref.copy, memref.dim, memref.subview
// With dynamic strides, folding a subview drops another unit dimension than its type does.
func.func @main(%arg0: memref<?x?x3xi32, strided<[?, ?, ?], offset: ?>>, %arg1: index, %arg2: index) -> memref<1x?xi32, strided<[?, ?], offset: ?>> {
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg0[%c1, 0, %arg1] [1, %arg2, 1] [1, 1, 1] : memref<?x?x3xi32, strided<[?, ?, ?], offset: ?>> to memref<1x?xi32, strided<[?, ?], offset: ?>>
  return %subview : memref<1x?xi32, strided<[?, ?], offset: ?>>
}
