// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[[1], [2]]> : tensor<2x1xi32>, dense<[11, 12]> : tensor<2xi32>, 21 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with linalg.generic windowed
// CAUSE: one-shot-bufferize: wrong data with linalg.generic windowed, tensor.dim, tensor.insert_slice
// The size of a result with a map such as d0 + d1 is worked out from the loops, so its new buffer has another size.
func.func @main(%arg0: tensor<?x1xi32>, %arg1: tensor<?xi32>, %arg2: i32) -> (tensor<?xi32>, tensor<?xi32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0 + d1)>], iterator_types = ["reduction", "reduction"]} ins(%arg0 : tensor<?x1xi32>) outs(%arg1 : tensor<?xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %arg2 : i32
  } -> tensor<?xi32>
  %1 = linalg.fill ins(%arg2 : i32) outs(%0 : tensor<?xi32>) -> tensor<?xi32>
  return %1, %0 : tensor<?xi32>, tensor<?xi32>
}
