// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi32>, dense<[11, 12, 13]> : tensor<3xi32>
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: lost data with vector.transfer_write
// CAUSE: one-shot-bufferize: wrong data with vector.transfer_write
// A write of one whole row is taken for a write of the whole tensor.
func.func @main(%arg0: tensor<3x3xi32>, %arg1: vector<3xi32>) -> (tensor<3x3xi32>, tensor<3x3xi32>) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %arg1, %arg0[%c0, %c0] {in_bounds = [true]} : vector<3xi32>, tensor<3x3xi32>
  return %arg0, %0 : tensor<3x3xi32>, tensor<3x3xi32>
}
