// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir with func.call to a buffer_layout
// The copy for an argument whose buffer_layout is dynamic is allocated with that layout and no symbols.
func.func @f0(%arg0: tensor<2xi32> {bufferization.buffer_layout = strided<[1], offset: ?>}) {
  return
}
func.func @main(%arg0: tensor<2xi32>) {
  call @f0(%arg0) : (tensor<2xi32>) -> ()
  return
}
