// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<1> : tensor<1x1xi32>, 11 : i32, 0 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir where a callee returns a cast
// CAUSE: one-shot-bufferize: crash where a callee returns a cast
// A cast before a return is folded into the signature, and the caller still counts on its shape.
func.func private @f0(%arg0: tensor<?x?xi32>) -> tensor<1x1xi32> {
  %cast = tensor.cast %arg0 : tensor<?x?xi32> to tensor<1x1xi32>
  return %cast : tensor<1x1xi32>
}
func.func @main(%arg0: tensor<?x?xi32>, %arg1: i32, %arg2: index) -> tensor<?x?xi32> {
  %0 = call @f0(%arg0) : (tensor<?x?xi32>) -> tensor<1x1xi32>
  %inserted = tensor.insert %arg1 into %0[%arg2, %arg2] : tensor<1x1xi32>
  return %arg0 : tensor<?x?xi32>
}
