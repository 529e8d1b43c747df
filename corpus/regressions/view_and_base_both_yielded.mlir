// A buffer and a reshaped view of it are one allocation.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, true
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, false
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %cond: i1) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %pair:2 = scf.if %cond -> (memref<4xi32>, memref<2x2xi32>) {
    %new = memref.alloc() : memref<4xi32>
    linalg.mul ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    %square = memref.expand_shape %new [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
    scf.yield %new, %square : memref<4xi32>, memref<2x2xi32>
  } else {
    %square = memref.expand_shape %arg [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
    scf.yield %arg, %square : memref<4xi32>, memref<2x2xi32>
  }
  %a = memref.load %pair#0[%c1] : memref<4xi32>
  %b = memref.load %pair#1[%c1, %c1] : memref<2x2xi32>
  return %a, %b : i32, i32
}
