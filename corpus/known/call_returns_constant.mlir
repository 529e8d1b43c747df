// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: 1 : i32, 0 : index
// EXPECT: write-to-readonly
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where a callee returns a constant
// CAUSE: one-shot-bufferize{function-boundary-type-conversion=fully-dynamic-layout-map}: wrong data where a callee returns a constant, with scf.if
// The result of a call counts as writable, though it is a constant.
func.func private @f0() -> tensor<2xi32> {
  %cst = arith.constant dense<[51, 52]> : tensor<2xi32>
  return %cst : tensor<2xi32>
}
func.func @main(%arg0: i32, %arg1: index) {
  %0 = call @f0() : () -> tensor<2xi32>
  %inserted = tensor.insert %arg0 into %0[%arg1] : tensor<2xi32>
  return
}
