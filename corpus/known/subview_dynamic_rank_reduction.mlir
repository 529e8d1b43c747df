// PIPELINE: canonicalize
// INPUT: dense<[[[[1, 2], [3, 4]], [[5, 6], [7, 8]]], [[[9, 10], [11, 12]], [[13, 14], [15, 16]]]]> : tensor<2x2x2x2xi32>, 1 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir with memref.subview
// With dynamic strides, folding a subview drops another unit dimension than its type does.
func.func @main(%arg0: memref<2x2x2x2xi32, strided<[?, ?, ?, ?], offset: ?>>, %arg1: index) -> memref<1x?x2xi32, strided<[?, ?, ?], offset: ?>> {
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg0[%arg1, %c0, %c0, %arg1] [1, %arg1, 2, 1] [1, 1, 1, 1] : memref<2x2x2x2xi32, strided<[?, ?, ?, ?], offset: ?>> to memref<1x?x2xi32, strided<[?, ?, ?], offset: ?>>
  return %subview : memref<1x?x2xi32, strided<[?, ?, ?], offset: ?>>
}
