// Only the branch that allocates owns what it yields.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, true
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, false
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %cond: i1) -> i32 {
  %c1 = arith.constant 1 : index
  %picked = scf.if %cond -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    memref.copy %arg, %new : memref<4xi32> to memref<4xi32>
    scf.yield %new : memref<4xi32>
  } else {
    scf.yield %arg : memref<4xi32>
  }
  %value = memref.load %picked[%c1] : memref<4xi32>
  return %value : i32
}
