// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: 1 : i32, true, 21 : i32, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with arith.select, func.call
// CAUSE: one-shot-bufferize: lost data with arith.select, func.call
// CAUSE: one-shot-bufferize: lost data with arith.select, branches, func.call
// CAUSE: one-shot-bufferize: lost data with arith.select, func.call, scf.if
// CAUSE: one-shot-bufferize: lost data where a callee returns an argument twice, with arith.select
// CAUSE: one-shot-bufferize: lost data where a call passes one buffer twice, with arith.select
// CAUSE: one-shot-bufferize: wrong data with arith.select, bufferization.alloc_tensor, func.call
// CAUSE: one-shot-bufferize: wrong data with arith.index_cast, arith.select, func.call
// CAUSE: one-shot-bufferize: lost data where a callee returns one buffer twice, with arith.select
// CAUSE: one-shot-bufferize{copy-before-write}: lost data with arith.select, func.call
// A call result that may alias an empty operand is taken to hold no data.
func.func private @f0(%arg0: tensor<2xi32>, %arg1: i32, %arg2: i1) -> tensor<2xi32> {
  %splat = tensor.splat %arg1 : tensor<2xi32>
  %0 = arith.select %arg2, %splat, %arg0 : tensor<2xi32>
  return %splat : tensor<2xi32>
}
func.func @main(%arg0: i32, %arg1: i1, %arg2: i32, %arg3: index) -> tensor<2xi32> {
  %0 = tensor.empty() : tensor<2xi32>
  %1 = call @f0(%0, %arg0, %arg1) : (tensor<2xi32>, i32, i1) -> tensor<2xi32>
  %inserted = tensor.insert %arg2 into %1[%arg3] : tensor<2xi32>
  return %1 : tensor<2xi32>
}
