// PIPELINE: eliminate-empty-tensors
// INPUT: dense<[1, 2]> : tensor<2xi32>, false, 1 : index
// EXPECT: out-of-bounds
// LEAKS: allowed
// CAUSE: eliminate-empty-tensors: wrong data with scf.if, tensor.insert_slice
// CAUSE: eliminate-empty-tensors: wrong data with scf.for, tensor.insert_slice
// The slice that replaces a tensor.empty is taken above the scf.if that keeps it in bounds.
func.func @main(%arg0: tensor<2xi32>, %arg1: i1, %arg2: index) {
  %0 = tensor.empty() : tensor<3xi32>
  scf.if %arg1 {
    %inserted_slice = tensor.insert_slice %0 into %arg0[%arg2] [3] [1] : tensor<3xi32> into tensor<2xi32>
  } else {
  }
  return
}
