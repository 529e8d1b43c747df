// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 0 : index, 21 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where the body of a linalg op writes an outer tensor
// The body of a linalg op is taken to run once, so it writes an outer tensor in place.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: i32) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi32>) outs(%arg0 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %extracted = tensor.extract %arg0[%arg1] : tensor<2xi32>
    %inserted = tensor.insert %arg2 into %arg0[%arg1] : tensor<2xi32>
    linalg.yield %extracted : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
