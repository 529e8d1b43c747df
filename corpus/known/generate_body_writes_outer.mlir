// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, dense<[[11, 12], [13, 14]]> : tensor<2x2xi32>, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with linalg.matmul, tensor.generate
// The body of tensor.generate is taken to run once, so it writes an outer tensor in place.
func.func @main(%arg0: tensor<2x2xi32>, %arg1: tensor<2x2xi32>, %arg2: index) -> tensor<2x2xi32> {
  %generated = tensor.generate  {
  ^bb0(%arg3: index, %arg4: index):
    %0 = linalg.matmul ins(%arg0, %arg0 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%arg1 : tensor<2x2xi32>) -> tensor<2x2xi32>
    %extracted = tensor.extract %0[%arg2, %arg2] : tensor<2x2xi32>
    tensor.yield %extracted : i32
  } : tensor<2x2xi32>
  return %generated : tensor<2x2xi32>
}
