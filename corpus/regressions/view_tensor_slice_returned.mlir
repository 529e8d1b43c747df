// A returned slice carries its whole allocation to the caller, and no other.
// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 2 : index
// EXPECT: clean
func.func @main(%arg: tensor<4xi32>, %offset: index) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<4xi32>
  %other = tensor.empty() : tensor<4xi32>
  %sum = linalg.add ins(%arg, %arg : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %product = linalg.mul ins(%sum, %arg : tensor<4xi32>, tensor<4xi32>) outs(%other : tensor<4xi32>) -> tensor<4xi32>
  %part = tensor.extract_slice %product[%offset] [2] [1] : tensor<4xi32> to tensor<2xi32>
  return %part : tensor<2xi32>
}
