// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2, 3]> : tensor<3xi32>, 2 : index, true
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where a call passes one buffer twice, with arith.select
// A call result that is equivalent to one argument counts as equivalent to every argument that may alias it.
func.func private @f0(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>, %arg2: i1) -> tensor<?xi32> {
  %0 = arith.select %arg2, %arg0, %arg1 : tensor<?xi32>
  return %arg1 : tensor<?xi32>
}
func.func @main(%arg0: tensor<?xi32>, %arg1: index, %arg2: i1) -> tensor<?xi32> {
  %extracted_slice = tensor.extract_slice %arg0[0] [%arg1] [1] : tensor<?xi32> to tensor<?xi32>
  %extracted_slice_0 = tensor.extract_slice %arg0[1] [%arg1] [1] : tensor<?xi32> to tensor<?xi32>
  %0 = call @f0(%extracted_slice_0, %extracted_slice, %arg2) : (tensor<?xi32>, tensor<?xi32>, i1) -> tensor<?xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%0 : tensor<?xi32>) outs(%extracted_slice_0 : tensor<?xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
