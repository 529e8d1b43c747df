// PIPELINE: eliminate-empty-tensors
// INPUT: dense<[1, 2, 3, 4, 5]> : tensor<5xi32>, 2 : index, 21 : i32, 0 : index, false, 5 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: eliminate-empty-tensors: wrong data where an op chooses among buffers
// CAUSE: eliminate-empty-tensors: wrong data with tensor.insert_slice, tensor.reshape
// CAUSE: eliminate-empty-tensors: wrong data with tensor.cast, tensor.insert_slice, tensor.reshape
// CAUSE: eliminate-empty-tensors: invalid-ir with tensor.cast, tensor.insert_slice, tensor.reshape
// A tensor.empty is replaced by a slice of other dynamic sizes, found through a select or a reshape.
func.func @main(%arg0: tensor<?xi32>, %arg1: index, %arg2: i32, %arg3: index, %arg4: i1, %arg5: index) -> tensor<?xi32> {
  %0 = tensor.empty(%arg1) : tensor<?xi32>
  %inserted = tensor.insert %arg2 into %0[%arg3] : tensor<?xi32>
  %1 = arith.select %arg4, %inserted, %arg0 : tensor<?xi32>
  %inserted_slice = tensor.insert_slice %1 into %arg0[%arg3] [%arg5] [1] : tensor<?xi32> into tensor<?xi32>
  return %inserted : tensor<?xi32>
}
