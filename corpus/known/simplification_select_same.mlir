// PIPELINE: ownership-based-buffer-deallocation,buffer-deallocation-simplification
// INPUT: false
// EXPECT: compiler-crash, clean
// CAUSE: buffer-deallocation-simplification: crash in mlir::BufferOriginAnalysis::isSameAllocation
// The origin analysis still names a select that folding has erased.
func.func @main(%arg0: i1) -> memref<2xi32> {
  %c7_i32 = arith.constant 7 : i32
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc : memref<2xi32>)
  %0 = arith.select %arg0, %alloc, %alloc : memref<2xi32>
  return %0 : memref<2xi32>
}
