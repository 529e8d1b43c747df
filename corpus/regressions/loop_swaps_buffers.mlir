// Ownership travels with two buffers that change places on each trip.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 1 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 2 : index
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %trips: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %new = memref.alloc() : memref<4xi32>
  linalg.mul ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
  %pair:2 = scf.for %i = %c0 to %trips step %c1
      iter_args(%a = %arg, %b = %new) -> (memref<4xi32>, memref<4xi32>) {
    scf.yield %b, %a : memref<4xi32>, memref<4xi32>
  }
  %left = memref.load %pair#0[%c1] : memref<4xi32>
  %right = memref.load %pair#1[%c1] : memref<4xi32>
  return %left, %right : i32, i32
}
