// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<1> : tensor<1xi32>, false
// EXPECT: compiler-crash
// LEAKS: allowed
// CAUSE: one-shot-bufferize: crash in endless recursion
// CAUSE: eliminate-empty-tensors: crash in endless recursion
// The analysis recurses without end on a tensor that goes round a loop of blocks.
func.func @main(%arg0: tensor<1xi32>, %arg1: i1) {
  cf.br ^bb1(%arg0 : tensor<1xi32>)
^bb1(%0: tensor<1xi32>):  // 2 preds: ^bb0, ^bb1
  %extracted_slice = tensor.extract_slice %0[0] [1] [1] : tensor<1xi32> to tensor<1xi32>
  cf.cond_br %arg1, ^bb1(%extracted_slice : tensor<1xi32>), ^bb2
^bb2:  // pred: ^bb1
  return
}
