// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index, 3 : index, 31 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where scf.for yields one buffer twice
// CAUSE: one-shot-bufferize: wrong data where scf.while yields one buffer twice
// Two results of a loop share a buffer, and are taken for two.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: index, %arg3: i32) -> tensor<2xi32> {
  %0:2 = scf.for %arg4 = %arg1 to %arg2 step %arg1 iter_args(%arg5 = %arg0, %arg6 = %arg0) -> (tensor<2xi32>, tensor<2xi32>) {
    %inserted = tensor.insert %arg3 into %arg5[%arg1] : tensor<2xi32>
    %1 = bufferization.alloc_tensor() copy(%arg6) : tensor<2xi32>
    scf.yield %1, %1 : tensor<2xi32>, tensor<2xi32>
  }
  return %0#1 : tensor<2xi32>
}
