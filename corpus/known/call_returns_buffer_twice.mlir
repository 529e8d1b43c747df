// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: 1 : i32, 11 : i32, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where a callee returns one buffer twice
// CAUSE: one-shot-bufferize: wrong data where a callee returns an argument twice
// CAUSE: one-shot-bufferize: lost data where a callee returns an argument twice
// Two results of a call share a buffer, and the caller takes them for two.
func.func private @f0(%arg0: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %splat = tensor.splat %arg0 : tensor<2xi32>
  return %splat, %splat : tensor<2xi32>, tensor<2xi32>
}
func.func @main(%arg0: i32, %arg1: i32, %arg2: index) -> tensor<2xi32> {
  %0:2 = call @f0(%arg0) : (i32) -> (tensor<2xi32>, tensor<2xi32>)
  %inserted = tensor.insert %arg1 into %0#0[%arg2] : tensor<2xi32>
  return %0#1 : tensor<2xi32>
}
