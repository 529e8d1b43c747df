// PIPELINE: func.func(buffer-hoisting)
// INPUT: dense<[1, 2]> : tensor<2xindex>, true
// EXPECT: compiler-crash
// LEAKS: allowed
// CAUSE: buffer-hoisting: crash in llvm::DominatorTreeBase::findNearestCommonDominator
// CAUSE: buffer-loop-hoisting: crash in llvm::DominatorTreeBase::findNearestCommonDominator
// CAUSE: buffer-loop-hoisting: crash in mlir::bufferization::hoistBuffersFromLoops
// Hoisting asks for the common dominator of an unreachable block.
func.func @main(%arg0: memref<2xindex>, %arg1: i1) {
  cf.cond_br %arg1, ^bb1, ^bb5
^bb1:  // pred: ^bb0
  cf.cond_br %arg1, ^bb2, ^bb3
^bb2:  // pred: ^bb1
  cf.br ^bb4
^bb3:  // pred: ^bb1
  cf.br ^bb4
^bb4:  // 2 preds: ^bb2, ^bb3
  cf.br ^bb7(%arg0 : memref<2xindex>)
^bb5:  // pred: ^bb0
  cf.br ^bb7(%arg0 : memref<2xindex>)
^bb6:  // no predecessors
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xindex>
  cf.br ^bb7(%alloc : memref<2xindex>)
^bb7(%0: memref<2xindex>):  // 3 preds: ^bb4, ^bb5, ^bb6
  return
}
