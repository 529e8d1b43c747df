// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: 0 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir with tensor.extract_slice
// CAUSE: one-shot-bufferize: invalid-ir with tensor.insert_slice
// CAUSE: one-shot-bufferize: invalid-ir with tensor.extract_slice, tensor.insert_slice
// The type inferred for a rank-reducing subview is one that its verifier rejects.
func.func @main(%arg0: index) {
  %cst = arith.constant dense<[[[[51, 52], [53, 54]], [[55, 56], [57, 58]]], [[[59, 60], [61, 62]], [[63, 64], [65, 66]]]]> : tensor<2x2x2x2xi64>
  %extracted_slice = tensor.extract_slice %cst[%arg0, 1, %arg0, %arg0] [1, 1, 2, 1] [2, %arg0, 1, %arg0] : tensor<2x2x2x2xi64> to tensor<1x1x2xi64>
  return
}
