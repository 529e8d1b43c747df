// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 2 : index, 21 : i32, 0 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where the body of affine.for writes an outer tensor
// CAUSE: one-shot-bufferize: wrong data where the body of scf.parallel writes an outer tensor
// A loop with no bufferization model, affine.for or scf.parallel, is taken to run once, so it writes an outer tensor in place.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: i32, %arg3: index) -> i32 {
  %0 = affine.for %arg4 = 0 to %arg1 iter_args(%arg5 = %arg2) -> (i32) {
    %extracted = tensor.extract %arg0[%arg3] : tensor<2xi32>
    %1 = arith.addi %extracted, %extracted : i32
    %inserted = tensor.insert %1 into %arg0[%arg3] : tensor<2xi32>
    %extracted_0 = tensor.extract %inserted[%arg3] : tensor<2xi32>
    affine.yield %extracted_0 : i32
  }
  return %0 : i32
}
