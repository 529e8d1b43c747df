// PIPELINE: one-shot-bufferize{bufferize-function-boundaries copy-before-write}
// INPUT: false
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize{copy-before-write}: invalid-ir with branches, tensor.extract_slice; blocks form a loop
// CAUSE: one-shot-bufferize{copy-before-write function-boundary-type-conversion=identity-layout-map}: invalid-ir with branches, tensor.extract_slice; blocks form a loop
// A slice that goes round a loop of blocks is given the layout of the first trip.
func.func @main(%arg0: i1) {
  %cst = arith.constant dense<[51, 52, 53, 54, 55]> : tensor<5xi32>
  cf.br ^bb1(%cst : tensor<5xi32>)
^bb1(%0: tensor<5xi32>):  // 2 preds: ^bb0, ^bb1
  %extracted_slice = tensor.extract_slice %0[0] [5] [1] : tensor<5xi32> to tensor<5xi32>
  cf.cond_br %arg0, ^bb1(%extracted_slice : tensor<5xi32>), ^bb2
^bb2:  // pred: ^bb1
  return
}
