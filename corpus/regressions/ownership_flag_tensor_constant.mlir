// A private function that may return a constant never has it freed.
// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},buffer-deallocation-pipeline{private-function-dynamic-ownership}
// INPUT: true, 4 : i32
// INPUT: false, 4 : i32
// EXPECT: clean
func.func private @pick(%cond: i1, %x: i32) -> tensor<4xi32> {
  %picked = scf.if %cond -> tensor<4xi32> {
    %new = tensor.splat %x : tensor<4xi32>
    scf.yield %new : tensor<4xi32>
  } else {
    %constant = arith.constant dense<[5, 6, 7, 8]> : tensor<4xi32>
    scf.yield %constant : tensor<4xi32>
  }
  return %picked : tensor<4xi32>
}
func.func @main(%cond: i1, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %picked = call @pick(%cond, %x) : (i1, i32) -> tensor<4xi32>
  %value = tensor.extract %picked[%c1] : tensor<4xi32>
  return %value : i32
}
