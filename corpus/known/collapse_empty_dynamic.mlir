// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<> : tensor<0x4xi32>
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir with tensor.collapse_shape
// CAUSE: canonicalize: invalid-ir from CollapseShapeOpMemRefCastFolder on memref.collapse_shape
// Collapsing a static 0 with a dynamic size gives a static size, which the verifier rejects.
func.func @main(%arg0: tensor<0x?xi32>) {
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<0x?xi32> into tensor<?xi32>
  return
}
