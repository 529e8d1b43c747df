// PIPELINE: canonicalize
// INPUT: dense<[true, false]> : tensor<2xi1>, dense<[11, 12]> : tensor<2xi32>, 1 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from FoldTensorCastProducerOp on vector.transfer_write
// Folding a tensor.cast into a masked write puts a second op into vector.mask.
func.func @main(%arg0: vector<2xi1>, %arg1: vector<2xi32>, %arg2: index) -> tensor<?xi32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.empty(%c3) : tensor<?xi32>
  %1 = vector.mask %arg0 { vector.transfer_write %arg1, %0[%arg2] {in_bounds = [true]} : vector<2xi32>, tensor<?xi32> } : vector<2xi1> -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
