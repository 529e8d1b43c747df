// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<[11, 12]> : tensor<2xi32>, dense<[true, false]> : tensor<2xi1>
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: lost data with vector.transfer_write masked
// CAUSE: one-shot-bufferize: wrong data with vector.transfer_write masked
// A write with a mask operand is taken for a write of the whole tensor, so its copy is left empty.
func.func @main(%arg0: tensor<2xi32>, %arg1: vector<2xi32>, %arg2: vector<2xi1>) -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %arg1, %arg0[%c0], %arg2 : vector<2xi32>, tensor<2xi32>
  return %arg0, %0 : tensor<2xi32>, tensor<2xi32>
}
