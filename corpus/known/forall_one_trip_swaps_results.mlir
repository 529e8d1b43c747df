// PIPELINE: canonicalize
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<11> : tensor<1xi32>, dense<21> : tensor<1xi32>, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from ForallOpSingleOrZeroIterationDimsFolder on scf.forall
// An inlined scf.forall takes its results in the order of its inserts.
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<1xi32>, %arg2: tensor<1xi32>, %arg3: index) -> (tensor<2xi32>, tensor<2xi32>) {
  %0:2 = scf.forall (%arg4) in (1) shared_outs(%arg5 = %arg0, %arg6 = %arg0) -> (tensor<2xi32>, tensor<2xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg6[%arg3] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %arg2 into %arg5[%arg3] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %0#0, %0#1 : tensor<2xi32>, tensor<2xi32>
}
