// PIPELINE: buffer-results-to-out-params{hoist-static-allocs}
// INPUT: false
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params{hoist-static-allocs}: wrong data with branches, func.call
// The allocations of two returns are both replaced by one out parameter.
func.func private @f0(%arg0: i1) -> memref<2xi32> {
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  %c51_i32 = arith.constant 51 : i32
  %c0 = arith.constant 0 : index
  memref.store %c51_i32, %alloc[%c0] : memref<2xi32>
  %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  %c61_i32 = arith.constant 61 : i32
  memref.store %c61_i32, %alloc_0[%c0] : memref<2xi32>
  cf.cond_br %arg0, ^bb2, ^bb1
^bb1:  // pred: ^bb0
  return %alloc : memref<2xi32>
^bb2:  // pred: ^bb0
  return %alloc_0 : memref<2xi32>
}
func.func @main(%arg0: i1) -> memref<2xi32> {
  %0 = call @f0(%arg0) : (i1) -> memref<2xi32>
  return %0 : memref<2xi32>
}
