// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index, 21 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.forall
// A write to a shared output goes in place and shows in the result, though nothing inserts it.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: i32) -> tensor<2xi32> {
  %0 = scf.forall (%arg3) in (%arg1) shared_outs(%arg4 = %arg0) -> (tensor<2xi32>) {
    %inserted = tensor.insert %arg2 into %arg4[%arg1] : tensor<2xi32>
    scf.forall.in_parallel {
    }
  }
  return %0 : tensor<2xi32>
}
