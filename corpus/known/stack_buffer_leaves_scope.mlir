// PIPELINE: func.func(promote-buffers-to-stack)
// INPUT: 0 : index
// EXPECT: use-after-free
// LEAKS: allowed
// CAUSE: promote-buffers-to-stack: wrong lifetime with memref.alloca_scope
// A buffer that memref.alloca_scope yields is moved to that scope's stack.
func.func @main(%arg0: index) {
  %0 = memref.alloca_scope  -> (memref<2xi32>) {
    %alloc = memref.alloc() : memref<2xi32>
    memref.alloca_scope.return %alloc : memref<2xi32>
  }
  %1 = memref.load %0[%arg0] : memref<2xi32>
  return
}
