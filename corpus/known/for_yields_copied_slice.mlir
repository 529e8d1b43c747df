// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<11> : tensor<1xi32>, 0 : index, 1 : index, 41 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.for, tensor.extract_slice
// CAUSE: one-shot-bufferize: wrong data with scf.for, tensor.cast
// CAUSE: one-shot-bufferize: wrong data with scf.for, tensor.reshape
// CAUSE: one-shot-bufferize: wrong data with scf.for, tensor.collapse_shape
// CAUSE: one-shot-bufferize: wrong data with func.call, scf.for
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data with scf.for, tensor.extract_slice
// The copy of a slice has no alias set, so the loop yields it as if it were the loop's own.
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<1xi32>, %arg2: index, %arg3: index, %arg4: i32) -> (tensor<1xi32>, tensor<2xi32>) {
  %extracted_slice = tensor.extract_slice %arg0[0] [1] [2] : tensor<2xi32> to tensor<1xi32>
  %0 = scf.for %arg5 = %arg2 to %arg3 step %arg3 iter_args(%arg6 = %arg1) -> (tensor<1xi32>) {
    scf.yield %extracted_slice : tensor<1xi32>
  }
  %inserted = tensor.insert %arg4 into %extracted_slice[%arg2] : tensor<1xi32>
  return %0, %arg0 : tensor<1xi32>, tensor<2xi32>
}
