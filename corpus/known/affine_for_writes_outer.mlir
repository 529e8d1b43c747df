// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]> : tensor<2x2xf32>, 2 : index, 21 : i32, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with affine.for, linalg.generic
// The body of affine.for is taken to run once, so it writes an outer tensor in place.
func.func @main(%arg0: tensor<2x2xf32>, %arg1: index, %arg2: i32, %arg3: index) -> i32 {
  %0 = affine.for %arg4 = 0 to %arg1 iter_args(%arg5 = %arg2) -> (i32) {
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg0 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%arg0 : tensor<2x2xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %3 = arith.fptosi %in : f32 to i32
      %4 = arith.addi %3, %arg2 : i32
      %5 = arith.trunci %4 : i32 to i8
      %6 = arith.sitofp %5 : i8 to f32
      linalg.yield %6 : f32
    } -> tensor<2x2xf32>
    %extracted = tensor.extract %1[%arg3, %arg3] : tensor<2x2xf32>
    %2 = arith.fptosi %extracted : f32 to i32
    affine.yield %2 : i32
  }
  return %0 : i32
}
