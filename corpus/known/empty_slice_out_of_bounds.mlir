// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<> : tensor<0xi32>
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir with tensor.concat
// CAUSE: one-shot-bufferize: invalid-ir with tensor.pad
// The subview for an empty operand starts at the end of its buffer, which the verifier rejects.
func.func @main(%arg0: tensor<0xi32>) {
  %concat = tensor.concat dim(0) %arg0, %arg0 : (tensor<0xi32>, tensor<0xi32>) -> tensor<0xi32>
  return
}
