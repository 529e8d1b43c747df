// PIPELINE: cse,one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 11 : i32, 1 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: cse: lost data with bufferization.to_buffer read_only
// Two buffers of one tensor are merged, so the analysis no longer sees the later read, and a write between them goes in place.
func.func @main(%arg0: tensor<2xi32>, %arg1: i32, %arg2: index) -> (tensor<2xi32>, i32, i32) {
  %0 = bufferization.to_buffer %arg0 read_only : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
  %1 = memref.load %0[%arg2] : memref<2xi32, strided<[?], offset: ?>>
  %inserted = tensor.insert %arg1 into %arg0[%arg2] : tensor<2xi32>
  %2 = bufferization.to_buffer %arg0 read_only : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
  %c1 = arith.constant 1 : index
  %3 = memref.load %2[%c1] : memref<2xi32, strided<[?], offset: ?>>
  return %inserted, %1, %3 : tensor<2xi32>, i32, i32
}
