// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2, 3]> : tensor<3xi32>, 1 : index, 3 : index, 31 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.for, tensor.extract_slice, tensor.insert_slice
// CAUSE: one-shot-bufferize: wrong data with linalg.generic, scf.for, tensor.extract_slice, tensor.insert_slice
// CAUSE: one-shot-bufferize: wrong data with scf.while, tensor.extract_slice, tensor.insert_slice
// A matching extract_slice and insert_slice go in place, though the next trip needs the old tensor.
func.func @main(%arg0: tensor<3xi32>, %arg1: index, %arg2: index, %arg3: i32) -> i32 {
  %0 = scf.for %arg4 = %arg1 to %arg2 step %arg1 iter_args(%arg5 = %arg3) -> (i32) {
    %extracted_slice = tensor.extract_slice %arg0[%arg4] [1] [1] : tensor<3xi32> to tensor<1xi32>
    %1 = linalg.fill ins(%arg3 : i32) outs(%extracted_slice : tensor<1xi32>) -> tensor<1xi32>
    %inserted_slice = tensor.insert_slice %1 into %arg0[%arg4] [1] [1] : tensor<1xi32> into tensor<3xi32>
    %extracted = tensor.extract %inserted_slice[%arg1] : tensor<3xi32>
    scf.yield %extracted : i32
  }
  return %0 : i32
}
