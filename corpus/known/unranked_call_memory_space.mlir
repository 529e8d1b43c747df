// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>
// EXPECT: compiler-crash
// LEAKS: allowed
// CAUSE: one-shot-bufferize: crash with bufferization.alloc_tensor, func.call, tensor.cast
// An unranked operand in another memory space than the callee takes is copied as if it were ranked.
func.func private @f0(%arg0: tensor<*xi32>) {
  return
}
func.func @main(%arg0: tensor<2xi32>) {
  %0 = bufferization.alloc_tensor() copy(%arg0) {memory_space = 1 : i64} : tensor<2xi32>
  %cast = tensor.cast %0 : tensor<2xi32> to tensor<*xi32>
  call @f0(%cast) : (tensor<*xi32>) -> ()
  return
}
