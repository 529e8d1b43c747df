// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: 1 : index, 2 : index, 21 : i32, 31 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where scf.for starts with one buffer twice
// CAUSE: one-shot-bufferize: wrong data where scf.while starts with one buffer twice
// Two inits that a loop overwrites without reading get one buffer.
func.func @main(%arg0: index, %arg1: index, %arg2: i32, %arg3: i32) -> i32 {
  %0 = tensor.empty() : tensor<2xi32>
  %1:3 = scf.for %arg4 = %arg0 to %arg1 step %arg0 iter_args(%arg5 = %0, %arg6 = %0, %arg7 = %arg2) -> (tensor<2xi32>, tensor<2xi32>, i32) {
    %inserted = tensor.insert %arg3 into %arg5[%arg0] : tensor<2xi32>
    %inserted_0 = tensor.insert %arg2 into %arg6[%arg0] : tensor<2xi32>
    %extracted = tensor.extract %inserted[%arg0] : tensor<2xi32>
    scf.yield %inserted_0, %inserted, %extracted : tensor<2xi32>, tensor<2xi32>, i32
  }
  return %1#2 : i32
}
