// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<1> : tensor<i32>, 11 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where a block writes the argument of another
// CAUSE: one-shot-bufferize: lost data where a block writes the argument of another
// CAUSE: one-shot-bufferize: wrong data with branches, vector.scatter
// A write outside the block that has the tensor as an argument is never a conflict.
func.func @main(%arg0: tensor<i32>, %arg1: i32) -> tensor<i32> {
  cf.br ^bb1
^bb1:  // pred: ^bb0
  %inserted = tensor.insert %arg1 into %arg0[] : tensor<i32>
  return %arg0 : tensor<i32>
}
