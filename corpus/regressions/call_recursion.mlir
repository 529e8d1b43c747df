// Each level of a recursion frees its own buffer.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 3 : index
// EXPECT: clean
func.func private @double(%arg: memref<4xi32>, %depth: index) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %depth, %c0 : index
  %result = scf.if %done -> memref<4xi32> {
    scf.yield %arg : memref<4xi32>
  } else {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    %less = arith.subi %depth, %c1 : index
    %deeper = func.call @double(%new, %less) : (memref<4xi32>, index) -> memref<4xi32>
    scf.yield %deeper : memref<4xi32>
  }
  return %result : memref<4xi32>
}
func.func @main(%arg: memref<4xi32>, %depth: index) -> memref<4xi32> {
  %result = call @double(%arg, %depth) : (memref<4xi32>, index) -> memref<4xi32>
  return %result : memref<4xi32>
}
