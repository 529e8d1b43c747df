// PIPELINE: empty-tensor-to-alloc-tensor
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<[11, 12]> : tensor<2xi32>, 21 : i32, dense<[true, false]> : tensor<2xi1>
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: empty-tensor-to-alloc-tensor: wrong data with vector.transfer_read, vector.transfer_write masked
// CAUSE: canonicalize: wrong data with vector.transfer_read, vector.transfer_write masked
// CAUSE: canonicalize: wrong data with vector.transfer_read masked, vector.transfer_write
// CAUSE: empty-tensor-to-alloc-tensor: wrong data with vector.transfer_read masked, vector.transfer_write
// A masked write of a whole tensor that was just read is folded to that tensor, as if it had no mask.
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>, %arg2: i32, %arg3: vector<2xi1>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0], %arg2 : tensor<2xi32>, vector<2xi32>
  %1 = vector.transfer_write %0, %arg1[%c0], %arg3 {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  return %1 : tensor<2xi32>
}
