// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<1> : tensor<1xi32>, dense<11> : tensor<1xi32>, 1 : index, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.forall, tensor.parallel_insert_slice
// CAUSE: one-shot-bufferize: wrong data with scf.forall, tensor.extract_slice, tensor.parallel_insert_slice
// A parallel_insert_slice reads a shared output that another has already written in place.
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>, %arg2: index, %arg3: index) -> tensor<1xi32> {
  %0:2 = scf.forall (%arg4) in (%arg2) shared_outs(%arg5 = %arg0, %arg6 = %arg0) -> (tensor<1xi32>, tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg5[%arg3] [1] [1] : tensor<1xi32> into tensor<1xi32>
      tensor.parallel_insert_slice %arg5 into %arg6[%arg3] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  }
  return %0#1 : tensor<1xi32>
}
