// PIPELINE: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, 2 : index, 1 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize{function-boundary-type-conversion=identity-layout-map}: wrong data with tensor.extract_slice
// CAUSE: one-shot-bufferize: wrong data with func.call, tensor.extract_slice
// CAUSE: one-shot-bufferize{function-boundary-type-conversion=identity-layout-map}: wrong data with tensor.cast, tensor.extract_slice
// CAUSE: one-shot-bufferize: wrong data with func.call to a buffer_layout, tensor.extract_slice
// A slice with gaps between its rows is cast, not copied, to an identity layout of dynamic shape.
func.func @main(%arg0: tensor<2x2xi32>, %arg1: index, %arg2: index) -> tensor<?x?xi32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 0] [%arg1, %arg2] [1, 1] : tensor<2x2xi32> to tensor<?x?xi32>
  return %extracted_slice : tensor<?x?xi32>
}
