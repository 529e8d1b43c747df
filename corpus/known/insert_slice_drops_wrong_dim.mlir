// PIPELINE: canonicalize
// INPUT: dense<[[[1], [2]]]> : tensor<1x2x1xi32>, dense<[[[[11, 12], [13, 14]], [[15, 16], [17, 18]]], [[[19, 20], [21, 22]], [[23, 24], [25, 26]]]]> : tensor<2x2x2x2xi32>, 1 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from InsertSliceOpConstantArgumentFolder on tensor.insert_slice
// CAUSE: canonicalize: wrong data from InsertSliceOpConstantArgumentFolder on tensor.insert_slice
// Folding a size makes insert_slice cast its source to a type with other unit dimensions dropped.
func.func @main(%arg0: tensor<1x?x1xi32>, %arg1: tensor<2x2x2x2xi32>, %arg2: index) -> tensor<2x2x2x2xi32> {
  %c2 = arith.constant 2 : index
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[%arg2, 0, 1, 0] [1, %c2, 1, 1] [1, 1, 1, 1] : tensor<1x?x1xi32> into tensor<2x2x2x2xi32>
  return %inserted_slice : tensor<2x2x2x2xi32>
}
