// PIPELINE: eliminate-empty-tensors
// INPUT: dense<[1, 2]> : tensor<2xi32>, false, 1 : i32
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: eliminate-empty-tensors: invalid-ir where an op chooses among buffers
// A tensor.empty inside scf.if is replaced by a value made from the result of that scf.if.
func.func @main(%arg0: tensor<2xi32>, %arg1: i1, %arg2: i32) {
  %0 = scf.if %arg1 -> (tensor<2xi32>) {
    %2 = tensor.empty() : tensor<2xi32>
    scf.yield %2 : tensor<2xi32>
  } else {
    scf.yield %arg0 : tensor<2xi32>
  }
  %1 = linalg.copy ins(%0 : tensor<2xi32>) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
  return
}
