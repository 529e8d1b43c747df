// PIPELINE: canonicalize
// INPUT: dense<[1, 2, 3, 4, 5]> : tensor<5xi32>, dense<[11, 12, 13, 14, 15]> : tensor<5xi16>, 21 : i32
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from FoldFillWithCopy on linalg.copy
// A copy of a fill becomes a fill of its init, with no cast where the copy converts the element type.
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<?xi16>, %arg2: i32) -> tensor<?xi16> {
  %0 = linalg.fill ins(%arg2 : i32) outs(%arg0 : tensor<?xi32>) -> tensor<?xi32>
  %1 = linalg.copy ins(%0 : tensor<?xi32>) outs(%arg1 : tensor<?xi16>) -> tensor<?xi16>
  return %1 : tensor<?xi16>
}
