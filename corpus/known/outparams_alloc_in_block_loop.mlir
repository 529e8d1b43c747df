// PIPELINE: buffer-results-to-out-params{hoist-static-allocs}
// INPUT: dense<[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>, 11 : i32, 1 : index, 2 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params{hoist-static-allocs}: wrong data with branches, func.call; blocks form a loop
// An allocation in a loop of blocks is replaced by the out parameter, so all trips share one buffer.
func.func private @f0(%arg0: memref<2x2xf32>, %arg1: i32, %arg2: index, %arg3: index) -> (memref<2x2xf32>, i32) {
  %c0 = arith.constant 0 : index
  cf.br ^bb1(%arg0, %arg1, %c0 : memref<2x2xf32>, i32, index)
^bb1(%0: memref<2x2xf32>, %1: i32, %2: index):  // 2 preds: ^bb0, ^bb1
  %alloc = memref.alloc() : memref<2x2xf32>
  %3 = arith.trunci %1 : i32 to i8
  %4 = arith.sitofp %3 : i8 to f32
  linalg.fill ins(%4 : f32) outs(%alloc : memref<2x2xf32>)
  %5 = memref.load %0[%arg2, %arg2] : memref<2x2xf32>
  %6 = arith.fptosi %5 : f32 to i32
  %7 = arith.addi %2, %arg2 : index
  %8 = arith.cmpi ult, %7, %arg3 : index
  cf.cond_br %8, ^bb1(%alloc, %6, %7 : memref<2x2xf32>, i32, index), ^bb2
^bb2:  // pred: ^bb1
  return %alloc, %6 : memref<2x2xf32>, i32
}
func.func @main(%arg0: memref<2x2xf32>, %arg1: i32, %arg2: index, %arg3: index) -> i32 {
  %0:2 = call @f0(%arg0, %arg1, %arg2, %arg3) : (memref<2x2xf32>, i32, index, index) -> (memref<2x2xf32>, i32)
  return %0#1 : i32
}
