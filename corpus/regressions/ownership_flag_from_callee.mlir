// The caller frees a private function's result only when the flag says so.
// PIPELINE: buffer-deallocation-pipeline{private-function-dynamic-ownership}
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, true
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, false
// EXPECT: clean
func.func private @pick(%arg: memref<4xi32>, %cond: i1) -> memref<4xi32> {
  %picked = scf.if %cond -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    scf.yield %new : memref<4xi32>
  } else {
    scf.yield %arg : memref<4xi32>
  }
  return %picked : memref<4xi32>
}
func.func @main(%arg: memref<4xi32>, %cond: i1) -> i32 {
  %c2 = arith.constant 2 : index
  %picked = call @pick(%arg, %cond) : (memref<4xi32>, i1) -> memref<4xi32>
  %value = memref.load %picked[%c2] : memref<4xi32>
  return %value : i32
}
