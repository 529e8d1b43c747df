// PIPELINE: one-shot-bufferize{bufferize-function-boundaries analysis-heuristic=fuzzer analysis-fuzzer-seed=7945},ownership-based-buffer-deallocation,buffer-deallocation-simplification
// INPUT: dense<[[[220, 151, 453], [341, 5, 15], [45, 135, 405]], [[197, 82, 246], [229, 178, 25], [75, 225, 166]], [[498, 476, 410], [212, 127, 381], [125, 375, 107]]]> : tensor<3x3x3xi32>, 3 : index, 3 : index, dense<[[[378, 116, 348], [26, 78, 234], [193, 70, 210]], [[121, 363, 71], [213, 130, 390], [152, 456, 350]], [[32, 96, 288], [355, 47, 141], [423, 251, 244]]]> : tensor<3x3x3xi32>, 223 : i32, 0 : index, 1 : index, 81 : i32, 9 : i32, 99 : i32, 2 : index, dense<243> : tensor<3x3x3xi32>, dense<27> : tensor<2xi32>
// EXPECT: compiler-crash, invalid-ir, clean
// CAUSE: buffer-deallocation-simplification: crash in mlir::RewriterBase::replaceAllOpUsesWith
// Simplification crashes as it replaces a dealloc op with many retained buffers.
func.func @main(%arg0: tensor<?x?x3xi32>, %arg1: index, %arg2: index, %arg3: tensor<?x?x3xi32>, %arg4: i32, %arg5: index, %arg6: index, %arg7: i32, %arg8: i32, %arg9: i32, %arg10: index, %arg11: tensor<?x?x3xi32>, %arg12: tensor<2xi32>) -> (tensor<2xi32>, tensor<?x?x3xi32>, tensor<?x?x3xi32>, tensor<?x?x3xi32>, tensor<1x?xi32>, tensor<1x?xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<?x?x3xi32>) {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %inserted_slice = tensor.insert_slice %arg0 into %arg0[0, 0, 0] [%arg1, %arg2, 3] [1, 1, 1] : tensor<?x?x3xi32> into tensor<?x?x3xi32>
  %inserted = tensor.insert %arg9 into %inserted_slice[%arg10, %arg10, %arg10] : tensor<?x?x3xi32>
  %inserted_0 = tensor.insert %arg4 into %arg3[%arg5, %c1, %c0] : tensor<?x?x3xi32>
  %extracted_slice = tensor.extract_slice %arg0[%c1, 0, %arg5] [1, %arg2, 1] [1, 1, 1] : tensor<?x?x3xi32> to tensor<1x?xi32>
  %inserted_1 = tensor.insert %arg9 into %extracted_slice[%arg5, %arg5] : tensor<1x?xi32>
  %extracted_slice_2 = tensor.extract_slice %inserted_0[%c1, %c0, %c1] [1, %arg2, 1] [1, 1, 1] : tensor<?x?x3xi32> to tensor<1x?x1xi32>
  %extracted_slice_3 = tensor.extract_slice %inserted[%c1, %c0, %c0] [1, 2, 2] [1, 1, 1] : tensor<?x?x3xi32> to tensor<2x2xi32>
  %0 = tensor.empty() : tensor<2x2xi32>
  %inserted_4 = tensor.insert %arg9 into %extracted_slice_3[%arg6, %arg6] : tensor<2x2xi32>
  %extracted = tensor.extract %inserted_4[%arg5, %arg5] : tensor<2x2xi32>
  %inserted_5 = tensor.insert %arg9 into %inserted_4[%arg5, %arg5] : tensor<2x2xi32>
  %splat = tensor.splat %arg7 : tensor<2x2xi32>
  %inserted_6 = tensor.insert %arg9 into %arg11[%arg10, %arg10, %arg10] : tensor<?x?x3xi32>
  %extracted_7 = tensor.extract %inserted_1[%c0, %c0] : tensor<1x?xi32>
  %extracted_8 = tensor.extract %inserted_6[%c1, %arg5, %arg6] : tensor<?x?x3xi32>
  %1 = arith.addi %extracted_7, %extracted_8 : i32
  %2 = arith.addi %1, %arg8 : i32
  return %arg12, %inserted_slice, %inserted, %inserted_0, %extracted_slice, %inserted_1, %0, %extracted_slice_3, %inserted_6 : tensor<2xi32>, tensor<?x?x3xi32>, tensor<?x?x3xi32>, tensor<?x?x3xi32>, tensor<1x?xi32>, tensor<1x?xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<?x?x3xi32>
}
