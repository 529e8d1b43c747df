// PIPELINE: eliminate-empty-tensors
// INPUT: dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi32>, 11 : i32, 1 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: eliminate-empty-tensors: wrong data with bufferization.materialize_in_destination restrict writable
// A tensor.empty becomes the destination memref, which is overwritten while an earlier tensor still lives there.
func.func @main(%arg0: memref<3x3xi32>, %arg1: i32, %arg2: index) -> tensor<3x3xi32> {
  %0 = tensor.empty() : tensor<3x3xi32>
  %inserted = tensor.insert %arg1 into %0[%arg2, %arg2] : tensor<3x3xi32>
  %inserted_0 = tensor.insert %arg1 into %inserted[%arg2, %arg2] : tensor<3x3xi32>
  bufferization.materialize_in_destination %inserted_0 in restrict writable %arg0 : (tensor<3x3xi32>, memref<3x3xi32>) -> ()
  return %inserted : tensor<3x3xi32>
}
