// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>, dense<[[11, 12], [13, 14], [15, 16]]> : tensor<3x2xi32>, 0 : index, 31 : i32
// EXPECT: compiler-crash
// LEAKS: allowed
// CAUSE: one-shot-bufferize: crash with tensor.extract_slice, tensor.insert_slice, tensor.pad
// CAUSE: eliminate-empty-tensors: crash in mlir::ValueBoundsConstraintSet::getExpr
// Comparing slices at an index of the pad body crashes the value bounds analysis.
func.func @main(%arg0: tensor<3x?xi32>, %arg1: tensor<3x?xi32>, %arg2: index, %arg3: i32) {
  %padded = tensor.pad %arg0 low[1, 0] high[1, 0] {
  ^bb0(%arg4: index, %arg5: index):
    %extracted_slice = tensor.extract_slice %arg1[%arg2, %arg5] [2, 1] [1, 1] : tensor<3x?xi32> to tensor<2xi32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg1[%arg2, %arg2] [2, 1] [1, 1] : tensor<2xi32> into tensor<3x?xi32>
    tensor.yield %arg3 : i32
  } : tensor<3x?xi32> to tensor<5x?xi32>
  return
}
