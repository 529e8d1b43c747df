// PIPELINE: func.func(promote-buffers-to-stack)
// EXPECT: use-after-free
// LEAKS: allowed
// CAUSE: promote-buffers-to-stack: wrong lifetime with bufferization.to_tensor
// A buffer that is returned through to_tensor is moved to the stack.
func.func @main() -> tensor<2xi32> {
  %c7_i32 = arith.constant 7 : i32
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc : memref<2xi32>)
  %0 = bufferization.to_tensor %alloc : memref<2xi32> to tensor<2xi32>
  return %0 : tensor<2xi32>
}
