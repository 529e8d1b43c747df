// PIPELINE: canonicalize
// INPUT: dense<[1, 2, 3]> : tensor<3xi32>, dense<[11, 12, 13, 14, 15]> : tensor<5xi32>, 0 : index, 2 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from ForOpTensorCastFolder on scf.for
// A cast of the init is folded into a loop that yields another size.
func.func @main(%arg0: tensor<3xi32>, %arg1: tensor<?xi32>, %arg2: index, %arg3: index) -> tensor<?xi32> {
  %c3 = arith.constant 3 : index
  %extracted_slice = tensor.extract_slice %arg0[%arg2] [%c3] [1] : tensor<3xi32> to tensor<?xi32>
  %0 = scf.for %arg4 = %arg2 to %arg3 step %arg3 iter_args(%arg5 = %extracted_slice) -> (tensor<?xi32>) {
    scf.yield %arg1 : tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}
