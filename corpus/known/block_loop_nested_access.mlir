// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: 1 : i64, 0 : index, 2 : index, 31 : i64, 3 : index
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with branches, scf.if; blocks form a loop
// CAUSE: one-shot-bufferize: wrong data with branches, linalg.generic, scf.if; blocks form a loop
// An op in a region inside a loop of blocks is taken to run once, so it writes an outer tensor in place.
func.func @main(%arg0: i64, %arg1: index, %arg2: index, %arg3: i64, %arg4: index) -> i32 {
  %splat = tensor.splat %arg0 : tensor<2xi64>
  cf.br ^bb1(%arg1 : index)
^bb1(%0: index):  // 2 preds: ^bb0, ^bb1
  %1 = arith.cmpi eq, %0, %arg2 : index
  %2 = scf.if %1 -> (i64) {
    %extracted_0 = tensor.extract %splat[%arg1] : tensor<2xi64>
    scf.yield %extracted_0 : i64
  } else {
    scf.yield %arg3 : i64
  }
  %3 = linalg.fill ins(%2 : i64) outs(%splat : tensor<2xi64>) -> tensor<2xi64>
  %extracted = tensor.extract %3[%arg1] : tensor<2xi64>
  %4 = arith.trunci %extracted : i64 to i32
  %5 = arith.addi %0, %arg2 : index
  %6 = arith.cmpi ult, %5, %arg4 : index
  cf.cond_br %6, ^bb1(%5 : index), ^bb2(%4 : i32)
^bb2(%7: i32):  // pred: ^bb1
  return %7 : i32
}
