// PIPELINE: canonicalize
// INPUT: dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi32>, 0 : index
// EXPECT: compiler-crash, clean
// LEAKS: allowed
// CAUSE: canonicalize: crash with memref.dim, memref.subview
// Folding memref.dim of a rank-reducing subview takes the size of another dimension, which may be no value.
func.func @main(%arg0: memref<2x2x2xi32>, %arg1: index) {
  %subview = memref.subview %arg0[%arg1, %arg1, %arg1] [%arg1, 1, 1] [1, %arg1, 2] : memref<2x2x2xi32> to memref<?x1xi32, strided<[4, ?], offset: ?>>
  %c0 = arith.constant 0 : index
  %dim = memref.dim %subview, %c0 : memref<?x1xi32, strided<[4, ?], offset: ?>>
  %alloc = memref.alloc(%dim) {alignment = 64 : i64} : memref<?x1xi32>
  return
}
