// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 11 : i32, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with func.call, tensor.cast
// CAUSE: one-shot-bufferize: lost data with func.call, tensor.cast, tensor.extract_slice, tensor.insert_slice
// An unranked result of a call is not taken for an alias of the argument.
func.func private @f0(%arg0: tensor<2xi32>) -> tensor<*xi32> {
  %cast = tensor.cast %arg0 : tensor<2xi32> to tensor<*xi32>
  return %cast : tensor<*xi32>
}
func.func @main(%arg0: tensor<2xi32>, %arg1: i32, %arg2: index) -> tensor<*xi32> {
  %0 = call @f0(%arg0) : (tensor<2xi32>) -> tensor<*xi32>
  %inserted = tensor.insert %arg1 into %arg0[%arg2] : tensor<2xi32>
  return %0 : tensor<*xi32>
}
