// PIPELINE: canonicalize
// INPUT: dense<[1, 2, 3]> : tensor<3xi32>, dense<[11, 12, 13]> : tensor<3xi32>, 0 : index, dense<[true, false, true]> : tensor<3xi1>, 41 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: canonicalize: wrong data with vector.mask, vector.transfer_read, vector.transfer_write
// CAUSE: empty-tensor-to-alloc-tensor: wrong data with vector.mask, vector.transfer_read, vector.transfer_write
// A read inside vector.mask is folded to the vector that was written, without its padding.
func.func @main(%arg0: tensor<3xi32>, %arg1: vector<3xi32>, %arg2: index, %arg3: vector<3xi1>, %arg4: i32) -> vector<3xi32> {
  %0 = vector.transfer_write %arg1, %arg0[%arg2] {in_bounds = [true]} : vector<3xi32>, tensor<3xi32>
  %1 = vector.mask %arg3 { vector.transfer_read %0[%arg2], %arg4 {in_bounds = [true]} : tensor<3xi32>, vector<3xi32> } : vector<3xi1> -> vector<3xi32>
  return %1 : vector<3xi32>
}
