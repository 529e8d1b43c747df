// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: 1 : i32, 0 : index, false
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir where a function calls itself
// The result type of a recursive function is changed after its own call was bufferized.
func.func @main(%arg0: i32, %arg1: index, %arg2: i1) -> tensor<2xi32> {
  scf.if %arg2 {
    %0 = func.call @main(%arg0, %arg1, %arg2) : (i32, index, i1) -> tensor<2xi32>
  } else {
  }
  %splat = tensor.splat %arg0 : tensor<2xi32>
  return %splat : tensor<2xi32>
}
