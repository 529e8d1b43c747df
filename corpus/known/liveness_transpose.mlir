// PIPELINE: ownership-based-buffer-deallocation,canonicalize,bufferization-lower-deallocations,canonicalize,func.func(optimize-allocation-liveness)
// INPUT: 1 : i32, 0 : index
// EXPECT: use-after-free
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.transpose
// CAUSE: promote-buffers-to-stack: wrong lifetime with memref.transpose
// CAUSE: optimize-allocation-liveness: wrong lifetime with arith.select, memref.transpose
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.transpose, scf.parallel
// CAUSE: optimize-allocation-liveness: wrong lifetime with func.call, memref.transpose
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.transpose, scf.for
// CAUSE: optimize-allocation-liveness: wrong lifetime with affine.if, memref.transpose
// CAUSE: optimize-allocation-liveness: wrong lifetime with memref.transpose, scf.for on scalars
// memref.transpose is not taken for a view, so its source is freed, or moved to the stack, while the view lives.
func.func @main(%arg0: i32, %arg1: index) {
  %alloc = memref.alloc() : memref<4x3xi32>
  %transpose = memref.transpose %alloc (d0, d1) -> (d1, d0) : memref<4x3xi32> to memref<3x4xi32, strided<[1, 3]>>
  memref.store %arg0, %transpose[%arg1, %arg1] : memref<3x4xi32, strided<[1, 3]>>
  return
}
