// PIPELINE: ownership-based-buffer-deallocation
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index
// EXPECT: invalid-ir
// CAUSE: ownership-based-buffer-deallocation: invalid-ir with affine.for
// CAUSE: ownership-based-buffer-deallocation: invalid-ir with affine.for, memref.dealloc
// Deallocation adds an operand to affine.for and leaves its operand segment sizes as they were.
func.func @main(%arg0: memref<2xi32>, %arg1: index) {
  %0 = affine.for %arg2 = 0 to %arg1 iter_args(%arg3 = %arg0) -> (memref<2xi32>) {
    affine.yield %arg0 : memref<2xi32>
  }
  return
}
