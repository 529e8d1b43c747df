// PIPELINE: ownership-based-buffer-deallocation,buffer-deallocation-simplification,bufferization-lower-deallocations,canonicalize,func.func(optimize-allocation-liveness)
// EXPECT: invalid-ir
// CAUSE: optimize-allocation-liveness: invalid-ir with func.call
// CAUSE: optimize-allocation-liveness: crash in mlir::Operation::isProperAncestor
// CAUSE: optimize-allocation-liveness: invalid-ir with func.call, memref.dealloc
// CAUSE: optimize-allocation-liveness: invalid-ir with func.call, scf.parallel
// CAUSE: optimize-allocation-liveness: invalid-ir with func.call, linalg.generic
// A scalar result of a call counts as an alias of its buffer, so the free moves behind the return.
func.func private @bufsmith_scribble0(memref<2xi32>) -> i32
func.func @main() -> i32 {
  %c7_i32 = arith.constant 7 : i32
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc : memref<2xi32>)
  %0 = call @bufsmith_scribble0(%alloc) : (memref<2xi32>) -> i32
  return %0 : i32
}
