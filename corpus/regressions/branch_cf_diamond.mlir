// A block argument is owned on one incoming edge and borrowed on the other.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, true
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, false
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %cond: i1) -> i32 {
  %c2 = arith.constant 2 : index
  cf.cond_br %cond, ^allocate, ^join(%arg : memref<4xi32>)
^allocate:
  %new = memref.alloc() : memref<4xi32>
  linalg.add ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
  cf.br ^join(%new : memref<4xi32>)
^join(%picked: memref<4xi32>):
  %value = memref.load %picked[%c2] : memref<4xi32>
  return %value : i32
}
