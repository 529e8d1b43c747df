// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir with bufferization.alloc_tensor
// A copy into another memory space is allocated with the dynamic layout of its source.
func.func @main(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %0 = bufferization.alloc_tensor() copy(%arg0) {memory_space = 1 : i64} : tensor<2xi32>
  return %0 : tensor<2xi32>
}
