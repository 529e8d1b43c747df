// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index, 2 : index, 31 : i32
// EXPECT: write-to-readonly
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where scf.for yields a constant
// CAUSE: one-shot-bufferize: wrong data where scf.while yields a constant
// A constant in the loop body is yielded with no copy, and the loop's result counts as writable.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: index, %arg3: i32) {
  %0 = scf.for %arg4 = %arg1 to %arg2 step %arg2 iter_args(%arg5 = %arg0) -> (tensor<2xi32>) {
    %cst = arith.constant dense<[51, 52]> : tensor<2xi32>
    scf.yield %cst : tensor<2xi32>
  }
  %inserted = tensor.insert %arg3 into %0[%arg1] : tensor<2xi32>
  return
}
