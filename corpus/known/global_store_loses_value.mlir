// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: lost data with ml_program.global_load, ml_program.global_store
// CAUSE: ownership-based-buffer-deallocation: lost data with func.call, ml_program.global_load, ml_program.global_store
// ml_program.global_store claims to write its operand and not to read it, so the copy is left empty.
ml_program.global private mutable @g0(dense<[453, 341]> : tensor<2xi32>) : tensor<2xi32>
func.func @main() -> tensor<2xi32> {
  %cst = arith.constant dense<[51, 52]> : tensor<2xi32>
  ml_program.global_store @g0 = %cst : tensor<2xi32>
  %g0 = ml_program.global_load @g0 : tensor<2xi32>
  return %g0 : tensor<2xi32>
}
