// PIPELINE: canonicalize
// INPUT: dense<1> : tensor<1xi32>, dense<11> : tensor<1xi32>, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from ForallOpIterArgsFolder on scf.forall
// An insert that only reads an unused shared output is erased with it.
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>, %arg2: index) -> tensor<1xi32> {
  %0:2 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg0, %arg5 = %arg1) -> (tensor<1xi32>, tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg4 into %arg5[%arg2] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  }
  return %0#1 : tensor<1xi32>
}
