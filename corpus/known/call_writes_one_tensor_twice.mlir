// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2, 3, 4, 5]> : tensor<5xi32>, 11 : i32, 21 : i32, 1 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where a call passes one buffer twice
// CAUSE: one-shot-bufferize: wrong data where a call passes one buffer twice, with scf.if
// CAUSE: one-shot-bufferize: lost data where a call passes one buffer twice
// One buffer is passed for two arguments that the callee overwrites without reading.
func.func @f0(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>, %arg2: i32, %arg3: i32, %arg4: index) -> i32 {
  %0 = linalg.fill ins(%arg2 : i32) outs(%arg0 : tensor<?xi32>) -> tensor<?xi32>
  %1 = linalg.fill ins(%arg3 : i32) outs(%arg1 : tensor<?xi32>) -> tensor<?xi32>
  %extracted = tensor.extract %0[%arg4] : tensor<?xi32>
  return %extracted : i32
}
func.func @main(%arg0: tensor<?xi32>, %arg1: i32, %arg2: i32, %arg3: index) -> i32 {
  %0 = call @f0(%arg0, %arg0, %arg1, %arg2, %arg3) : (tensor<?xi32>, tensor<?xi32>, i32, i32, index) -> i32
  return %0 : i32
}
