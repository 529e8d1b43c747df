// PIPELINE: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},buffer-deallocation-pipeline
// EXPECT: clean
// MLIR 19 casts the slice to the callee's identity layout, and loses its offset.
func.func private @head(%s: tensor<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %v = tensor.extract %s[%c0] : tensor<2xi32>
  return %v : i32
}
func.func private @window(%t: tensor<4xi32>, %o: index) -> i32 {
  %s = tensor.extract_slice %t[%o] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %v = call @head(%s) : (tensor<2xi32>) -> i32
  return %v : i32
}
func.func @main() -> i32 {
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : tensor<4xi32>
  %v = call @window(%t, %c2) : (tensor<4xi32>, index) -> i32
  return %v : i32
}
