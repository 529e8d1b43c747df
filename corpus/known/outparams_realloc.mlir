// PIPELINE: buffer-results-to-out-params{hoist-static-allocs}
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params{hoist-static-allocs}: lost data with func.call, memref.realloc
// CAUSE: buffer-results-to-out-params{hoist-static-allocs modify-public-functions}: lost data with memref.realloc
// CAUSE: buffer-results-to-out-params{hoist-static-allocs}: lost data with bufferization.clone, func.call
// CAUSE: buffer-results-to-out-params{hoist-dynamic-allocs}: lost data with func.call, memref.realloc
// CAUSE: buffer-results-to-out-params{hoist-static-allocs modify-public-functions}: lost data with bufferization.clone
// CAUSE: buffer-results-to-out-params{hoist-static-allocs}: lost data with branches, func.call, memref.realloc; blocks form a loop
// CAUSE: buffer-results-to-out-params{hoist-dynamic-allocs modify-public-functions}: lost data with memref.realloc
// A returned memref.realloc or clone is replaced by the out parameter, and its contents are lost.
func.func private @f0() -> memref<2xi32> {
  %alloc = memref.alloc() : memref<2xi32>
  %c51_i32 = arith.constant 51 : i32
  %c0 = arith.constant 0 : index
  memref.store %c51_i32, %alloc[%c0] : memref<2xi32>
  %0 = memref.realloc %alloc : memref<2xi32> to memref<2xi32>
  return %0 : memref<2xi32>
}
func.func @main() -> memref<2xi32> {
  %0 = call @f0() : () -> memref<2xi32>
  return %0 : memref<2xi32>
}
