// PIPELINE: buffer-results-to-out-params{hoist-dynamic-allocs}
// INPUT: 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params{hoist-dynamic-allocs}: wrong data with branches, func.call
// CAUSE: buffer-results-to-out-params{hoist-dynamic-allocs}: wrong data with branches, func.call; blocks form a loop
// CAUSE: buffer-results-to-out-params{hoist-dynamic-allocs}: wrong data with branches, func.call, memref.copy
// The caller allocates the size of the first return, whichever is taken.
func.func @main(%arg0: index) -> memref<?xi32> {
  %0 = call @f0(%arg0) : (index) -> memref<?xi32>
  return %0 : memref<?xi32>
}
func.func private @f0(%arg0: index) -> memref<?xi32> {
  %c7_i32 = arith.constant 7 : i32
  %true = arith.constant true
  cf.cond_br %true, ^bb2, ^bb1
^bb1:  // pred: ^bb0
  %alloc = memref.alloc(%arg0) : memref<?xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc : memref<?xi32>)
  return %alloc : memref<?xi32>
^bb2:  // pred: ^bb0
  %c2 = arith.constant 2 : index
  %alloc_0 = memref.alloc(%c2) : memref<?xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc_0 : memref<?xi32>)
  return %alloc_0 : memref<?xi32>
}
