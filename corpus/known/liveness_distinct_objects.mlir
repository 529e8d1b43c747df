// PIPELINE: ownership-based-buffer-deallocation,buffer-deallocation-simplification,bufferization-lower-deallocations,canonicalize,func.func(optimize-allocation-liveness)
// EXPECT: use-after-free
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.distinct_objects
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.distinct_objects, scf.parallel
// CAUSE: promote-buffers-to-stack: wrong lifetime with memref.distinct_objects
// CAUSE: buffer-loop-hoisting: wrong data with memref.distinct_objects, scf.for
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.distinct_objects, scf.for
// CAUSE: promote-buffers-to-stack: wrong lifetime with func.call, memref.distinct_objects
// memref.distinct_objects is not taken to forward its operands, so a buffer is freed, hoisted or moved to the stack while it is in use.
func.func @main() -> i32 {
  %c7_i32 = arith.constant 7 : i32
  %alloc = memref.alloc() : memref<i32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc : memref<i32>)
  %0 = memref.distinct_objects %alloc : memref<i32>
  %1 = memref.load %0[] : memref<i32>
  return %1 : i32
}
