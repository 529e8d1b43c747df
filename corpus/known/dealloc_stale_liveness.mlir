// PIPELINE: ownership-based-buffer-deallocation
// INPUT: 1 : index, 11 : i32
// EXPECT: compiler-crash, use-after-free, clean
// CAUSE: ownership-based-buffer-deallocation: crash in mlir::bufferization::DeallocationState::getMemrefsToRetain
// Deallocation rebuilds a region op, and then reads liveness data that names the erased results.
func.func @main(%arg0: index, %arg1: i32) -> i32 {
  %0 = scf.for %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> (i32) {
    scf.yield %arg1 : i32
  }
  cf.br ^bb1
^bb1:  // pred: ^bb0
  return %0 : i32
}
