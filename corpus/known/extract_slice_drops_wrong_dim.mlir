// PIPELINE: canonicalize
// INPUT: dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi64>, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from OpWithOffsetSizesAndStridesConstantArgumentFolder on tensor.extract_slice
// CAUSE: canonicalize: invalid-ir from OpWithOffsetSizesAndStridesConstantArgumentFolder on tensor.extract_slice
// Folding a size to 1 changes which dimension a rank-reducing slice drops.
func.func @main(%arg0: tensor<2x2x2xi64>, %arg1: index) -> tensor<?x?xi64> {
  %c1 = arith.constant 1 : index
  %extracted_slice = tensor.extract_slice %arg0[%arg1, 0, 0] [%c1, %arg1, 1] [1, 1, 1] : tensor<2x2x2xi64> to tensor<?x?xi64>
  return %extracted_slice : tensor<?x?xi64>
}
