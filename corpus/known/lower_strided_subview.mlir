// PIPELINE: expand-strided-metadata
// INPUT: dense<[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[10, 11, 12], [13, 14, 15], [16, 17, 18]], [[19, 20, 21], [22, 23, 24], [25, 26, 27]]]> : tensor<3x3x3xi32>
// EXPECT: compiler-crash, invalid-ir, compiler-hang, clean
// LEAKS: allowed
// CAUSE: expand-strided-metadata: crash in mlir::memref::SubViewOp::getDroppedDims
// The lowering of a subview with non-unit steps does not find its dropped dimension.
func.func @main(%arg0: memref<3x3x3xi32>) -> memref<3x1xi32, strided<[9, 6], offset: 3>> {
  %subview = memref.subview %arg0[0, 1, 0] [3, 1, 1] [1, 2, 2] : memref<3x3x3xi32> to memref<3x1xi32, strided<[9, 6], offset: 3>>
  return %subview : memref<3x1xi32, strided<[9, 6], offset: 3>>
}
