// PIPELINE: canonicalize
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<[11, 12]> : tensor<2xi32>, 0 : index, dense<[true, false]> : tensor<2xi1>
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data from FoldWaw on vector.transfer_write
// A write is dropped, though the one after it lies in vector.mask and covers only some of its elements.
func.func @main(%arg0: tensor<2xi32>, %arg1: vector<2xi32>, %arg2: index, %arg3: vector<2xi1>) -> tensor<2xi32> {
  %0 = vector.transfer_write %arg1, %arg0[%arg2] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  %1 = vector.mask %arg3 { vector.transfer_write %arg1, %0[%arg2] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32> } : vector<2xi1> -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
