// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, 2 : index, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where the body of tensor.generate writes an outer tensor
// CAUSE: one-shot-bufferize: wrong data where the body of tensor.pad writes an outer tensor
// The body of tensor.generate is taken to run once, so it writes an outer tensor in place.
func.func @main(%arg0: tensor<?x?xi32>, %arg1: index, %arg2: index) -> tensor<?x?xi32> {
  %generated = tensor.generate %arg1, %arg1 {
  ^bb0(%arg3: index, %arg4: index):
    %extracted = tensor.extract %arg0[%arg2, %arg2] : tensor<?x?xi32>
    %0 = arith.addi %extracted, %extracted : i32
    %inserted = tensor.insert %0 into %arg0[%arg2, %arg2] : tensor<?x?xi32>
    %extracted_0 = tensor.extract %inserted[%arg2, %arg2] : tensor<?x?xi32>
    tensor.yield %extracted_0 : i32
  } : tensor<?x?xi32>
  return %generated : tensor<?x?xi32>
}
