// PIPELINE: func.func(buffer-hoisting)
// INPUT: dense<[1, 2]> : tensor<2xi32>, true, 1 : index, 31 : i32, 41 : i32, 3 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: buffer-hoisting: wrong data with branches; blocks form a loop
// CAUSE: buffer-hoisting: wrong data with branches, memref.subview; blocks form a loop
// CAUSE: buffer-hoisting: wrong data with branches, memref.cast; blocks form a loop
// CAUSE: buffer-hoisting: wrong data with branches, scf.if; blocks form a loop
// CAUSE: buffer-hoisting: wrong data with branches, linalg.generic; blocks form a loop
// An allocation is hoisted out of a loop of blocks, so all trips share one buffer.
func.func @main(%arg0: memref<2xi32>, %arg1: i1, %arg2: index, %arg3: i32, %arg4: i32, %arg5: index) -> memref<2xi32> {
  cf.cond_br %arg1, ^bb1(%arg0, %arg2 : memref<2xi32>, index), ^bb2(%arg0 : memref<2xi32>)
^bb1(%0: memref<2xi32>, %1: index):  // 2 preds: ^bb0, ^bb1
  memref.store %arg3, %0[%arg2] : memref<2xi32>
  %alloc = memref.alloc() : memref<2xi32>
  memref.store %arg4, %alloc[%arg2] : memref<2xi32>
  %2 = arith.addi %1, %arg2 : index
  %3 = arith.cmpi ult, %2, %arg5 : index
  cf.cond_br %3, ^bb1(%alloc, %2 : memref<2xi32>, index), ^bb2(%0 : memref<2xi32>)
^bb2(%4: memref<2xi32>):  // 2 preds: ^bb0, ^bb1
  return %4 : memref<2xi32>
}
