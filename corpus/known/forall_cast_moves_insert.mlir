// PIPELINE: canonicalize
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<[11, 12]> : tensor<2xi32>, dense<21> : tensor<1xi32>, 1 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from FoldTensorCastOfOutputIntoForallOp on scf.forall
// Folding a cast into scf.forall points its inserts at the shared outputs by position.
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<?xi32>, %arg2: tensor<1xi32>, %arg3: index) -> tensor<?xi32> {
  %cast = tensor.cast %arg0 : tensor<2xi32> to tensor<?xi32>
  %0:2 = scf.forall (%arg4) in (%arg3) shared_outs(%arg5 = %arg1, %arg6 = %cast) -> (tensor<?xi32>, tensor<?xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg2 into %arg6[%arg3] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %0#1 : tensor<?xi32>
}
