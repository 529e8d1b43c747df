// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, true
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir where a branch has one successor twice
// Of two edges to one block, only the first has its operands bufferized.
func.func @main(%arg0: tensor<2xi32>, %arg1: i1) {
  cf.cond_br %arg1, ^bb1(%arg0 : tensor<2xi32>), ^bb1(%arg0 : tensor<2xi32>)
^bb1(%0: tensor<2xi32>):  // 2 preds: ^bb0, ^bb0
  return
}
