// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index, 21 : i32, 2 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where scf.while yields an outer tensor
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data where scf.while yields an outer tensor
// The body of scf.while yields an outer tensor with no copy, and the next trip writes it.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: i32, %arg3: index) -> tensor<2xi32> {
  scf.while (%arg4 = %arg0, %arg5 = %arg1) : (tensor<2xi32>, index) -> () {
    %inserted = tensor.insert %arg2 into %arg4[%arg1] : tensor<2xi32>
    %0 = arith.cmpi ult, %arg5, %arg3 : index
    scf.condition(%0)
  } do {
    scf.yield %arg0, %arg3 : tensor<2xi32>, index
  }
  return %arg0 : tensor<2xi32>
}
