// PIPELINE: one-shot-bufferize{bufferize-function-boundaries no-analysis-func-filter=f0}
// INPUT: dense<[1, 2]> : tensor<2xi32>
// EXPECT: compiler-crash, compiler-hang, clean
// LEAKS: allowed
// CAUSE: one-shot-bufferize{copy-before-write}: crash with func.call
// CAUSE: one-shot-bufferize{copy-before-write}: crash with func.call, scf.for
// CAUSE: one-shot-bufferize{copy-before-write}: crash with func.call, scf.if
// CAUSE: one-shot-bufferize{copy-before-write}: crash where a function calls itself
// With no analysis, a call reads analysis state that does not exist.
func.func private @f1(%arg0: tensor<2xi32>) {
  return
}
func.func @f0(%arg0: tensor<2xi32>) {
  call @f1(%arg0) : (tensor<2xi32>) -> ()
  return
}
