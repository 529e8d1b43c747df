// PIPELINE: one-shot-bufferize
// INPUT: 1 : i32, 0 : index, 21 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data with func.call
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data with func.call, tensor.collapse_shape
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data with func.call, scf.for
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data where scf.for yields one buffer twice
// A call that stays on tensors gets a buffer that is written while the call's result is live.
func.func private @f0(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  return %arg0 : tensor<2xi32>
}
func.func @main(%arg0: i32, %arg1: index, %arg2: i32) -> tensor<2xi32> {
  %0 = tensor.empty() : tensor<2xi32>
  %inserted = tensor.insert %arg0 into %0[%arg1] : tensor<2xi32>
  %1 = call @f0(%inserted) : (tensor<2xi32>) -> tensor<2xi32>
  %inserted_0 = tensor.insert %arg2 into %0[%arg1] : tensor<2xi32>
  return %1 : tensor<2xi32>
}
