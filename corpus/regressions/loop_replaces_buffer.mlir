// Each trip frees the buffer of the one before, but never the argument.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 1 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 3 : index
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %trips: index) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%old = %arg) -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%old, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    scf.yield %new : memref<4xi32>
  }
  return %last : memref<4xi32>
}
