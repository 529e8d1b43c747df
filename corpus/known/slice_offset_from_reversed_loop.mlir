// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2, 3]> : tensor<3xi64>, 11 : i64, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.for on scalars, tensor.extract_slice, tensor.insert_slice
// CAUSE: one-shot-bufferize: lost data with scf.for on scalars, tensor.extract_slice, tensor.insert_slice
// Value bounds give a loop whose end lies before its start a negative trip count, so two different slices are taken to match.
func.func @main(%arg0: tensor<3xi64>, %arg1: i64, %arg2: index) -> tensor<3xi64> {
  %c-1 = arith.constant -1 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = scf.for %arg3 = %c2 to %c0 step %c1 iter_args(%arg4 = %c0) -> (index) {
    %1 = arith.addi %arg4, %c-1 : index
    scf.yield %1 : index
  }
  %extracted_slice = tensor.extract_slice %arg0[2] [1] [1] : tensor<3xi64> to tensor<1xi64>
  %inserted = tensor.insert %arg1 into %extracted_slice[%arg2] : tensor<1xi64>
  %inserted_slice = tensor.insert_slice %inserted into %arg0[%0] [1] [1] : tensor<1xi64> into tensor<3xi64>
  return %inserted_slice : tensor<3xi64>
}
