// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<1> : tensor<1xi32>, 0 : index, 21 : i32, dense<false> : tensor<1xi1>, dense<41> : tensor<1xi32>
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with tensor.extract_slice, vector.mask, vector.transfer_write
// CAUSE: one-shot-bufferize: wrong data with tensor.extract_slice, vector.transfer_write masked
// CAUSE: one-shot-bufferize: wrong data with scf.for, tensor.extract_slice, vector.transfer_write masked
// A masked write is taken to overwrite its whole slice, so an earlier write to that slice goes in place.
func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: i32, %arg3: vector<1xi1>, %arg4: vector<1xi32>) -> tensor<1xi32> {
  %extracted_slice = tensor.extract_slice %arg0[%arg1] [1] [1] : tensor<1xi32> to tensor<1xi32>
  %inserted = tensor.insert %arg2 into %extracted_slice[%arg1] : tensor<1xi32>
  %0 = vector.mask %arg3 { vector.transfer_write %arg4, %arg0[%arg1] {in_bounds = [true]} : vector<1xi32>, tensor<1xi32> } : vector<1xi1> -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
