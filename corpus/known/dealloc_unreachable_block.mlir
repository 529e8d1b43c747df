// PIPELINE: ownership-based-buffer-deallocation
// INPUT: dense<[1, 2]> : tensor<2xi32>, false
// EXPECT: invalid-ir
// CAUSE: ownership-based-buffer-deallocation: invalid-ir where a block is unreachable
// A branch in an unreachable block gets no ownership operand.
func.func @main(%arg0: memref<2xi32>, %arg1: i1) {
  cf.cond_br %arg1, ^bb1, ^bb3(%arg0 : memref<2xi32>)
^bb1:  // pred: ^bb0
  cf.br ^bb3(%arg0 : memref<2xi32>)
^bb2:  // no predecessors
  cf.br ^bb3(%arg0 : memref<2xi32>)
^bb3(%0: memref<2xi32>):  // 3 preds: ^bb0, ^bb1, ^bb2
  return
}
