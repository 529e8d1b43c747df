// PIPELINE: buffer-results-to-out-params{hoist-static-allocs}
// EXPECT: compiler-crash, invalid-ir, clean
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params: crash in mlir::BaseMemRefType::hasRank
// An allocation that is returned twice is erased at the first result and read at the second.
func.func private @f0() -> (memref<2xi32>, memref<2xi32>) {
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  return %alloc, %alloc : memref<2xi32>, memref<2xi32>
}
func.func @main() {
  %0:2 = call @f0() : () -> (memref<2xi32>, memref<2xi32>)
  return
}
