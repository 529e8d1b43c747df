// A view keeps its allocation alive, which is then freed by its base.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, true, 2 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, false, 1 : index
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %cond: i1, %offset: index) -> i32 {
  %c1 = arith.constant 1 : index
  %view = scf.if %cond -> memref<2xi32, strided<[1], offset: ?>> {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    %part = memref.subview %new[%offset] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
    scf.yield %part : memref<2xi32, strided<[1], offset: ?>>
  } else {
    %part = memref.subview %arg[%offset] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
    scf.yield %part : memref<2xi32, strided<[1], offset: ?>>
  }
  %value = memref.load %view[%c1] : memref<2xi32, strided<[1], offset: ?>>
  return %value : i32
}
