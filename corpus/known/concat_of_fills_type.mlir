// PIPELINE: canonicalize
// INPUT: dense<[1, 2, 3, 4, 5]> : tensor<5xi32>, dense<[11, 12]> : tensor<2xi32>, 21 : i32, true
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from FoldConcatsOfFill on tensor.concat
// A concat of fills is replaced by a fill whose type is inferred anew, with no cast.
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<2xi32>, %arg2: i32, %arg3: i1) -> tensor<2xi32> {
  %0 = linalg.fill ins(%arg2 : i32) outs(%arg0 : tensor<?xi32>) -> tensor<?xi32>
  %1 = scf.if %arg3 -> (tensor<2xi32>) {
    scf.yield %arg1 : tensor<2xi32>
  } else {
    %concat = tensor.concat dim(0) %0, %0 : (tensor<?xi32>, tensor<?xi32>) -> tensor<2xi32>
    scf.yield %concat : tensor<2xi32>
  }
  return %1 : tensor<2xi32>
}
