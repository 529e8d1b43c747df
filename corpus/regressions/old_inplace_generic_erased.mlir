// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// EXPECT: clean
// MLIR 19 and 20 erase the in-place linalg.generic as a copy onto itself.
#id = affine_map<(i) -> (i)>
func.func private @overwrite(%t: tensor<4xi32>, %v: i32, %i: index) -> i32 {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%t : tensor<4xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %v : i32
  } -> tensor<4xi32>
  %x = tensor.extract %r[%i] : tensor<4xi32>
  return %x : i32
}
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : tensor<4xi32>
  %v = call @overwrite(%t, %k7, %c1) : (tensor<4xi32>, i32, index) -> i32
  return %v : i32
}
