// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with ml_program.global_load, ml_program.global_store
// A loaded tensor is the global's own buffer, so a later store changes it.
ml_program.global private mutable @g0(dense<[21, 22]> : tensor<2xi32>) : tensor<2xi32>
func.func @main(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %g0 = ml_program.global_load @g0 : tensor<2xi32>
  ml_program.global_store @g0 = %arg0 : tensor<2xi32>
  return %g0 : tensor<2xi32>
}
