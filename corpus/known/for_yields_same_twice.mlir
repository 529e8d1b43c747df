// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index, 2 : index, 31 : i32, 41 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.for; a loop yields one buffer twice
// Two results of a loop share a buffer, and are taken for two.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: index, %arg3: i32, %arg4: i32) -> tensor<2xi32> {
  %0:2 = scf.for %arg5 = %arg1 to %arg2 step %arg2 iter_args(%arg6 = %arg0, %arg7 = %arg0) -> (tensor<2xi32>, tensor<2xi32>) {
    %splat = tensor.splat %arg3 : tensor<2xi32>
    scf.yield %splat, %splat : tensor<2xi32>, tensor<2xi32>
  }
  %inserted = tensor.insert %arg4 into %0#1[%arg1] : tensor<2xi32>
  return %0#0 : tensor<2xi32>
}
