// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, dense<[true, false]> : tensor<2xi1>
// EXPECT: compiler-crash
// LEAKS: allowed
// CAUSE: one-shot-bufferize: crash with vector.mask
// The model of vector.mask uses its masked op, though it may have none.
func.func @main(%arg0: tensor<2xi32>, %arg1: vector<2xi1>) {
  %0 = vector.mask %arg1 { vector.yield %arg0 : tensor<2xi32> } : vector<2xi1> -> tensor<2xi32>
  return
}
