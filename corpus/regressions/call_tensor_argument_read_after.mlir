// The copy made for a callee that writes its argument is freed.
// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 9 : i32
// EXPECT: clean
func.func private @set(%arg: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %result = tensor.insert %x into %arg[%c0] : tensor<4xi32>
  return %result : tensor<4xi32>
}
func.func @main(%arg: tensor<4xi32>, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %written = call @set(%arg, %x) : (tensor<4xi32>, i32) -> tensor<4xi32>
  %old = tensor.extract %arg[%c0] : tensor<4xi32>
  %new = tensor.extract %written[%c0] : tensor<4xi32>
  return %old, %new : i32, i32
}
