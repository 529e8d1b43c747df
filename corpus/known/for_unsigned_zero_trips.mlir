// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 11 : i8
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: lost data with scf.for unsignedCmp
// CAUSE: one-shot-bufferize: wrong data with scf.for unsignedCmp
// CAUSE: one-shot-bufferize{copy-before-write}: lost data with scf.for unsignedCmp
// Unsigned bounds are compared as signed, so a loop with no trips is taken not to read its init.
func.func @main(%arg0: tensor<2xi32>, %arg1: i8) -> tensor<2xi32> {
  %c127_i8 = arith.constant 127 : i8
  %c-128_i8 = arith.constant -128 : i8
  %0 = scf.for unsigned %arg2 = %c-128_i8 to %c127_i8 step %arg1 iter_args(%arg3 = %arg0) -> (tensor<2xi32>)  : i8 {
    scf.yield %arg0 : tensor<2xi32>
  }
  return %0 : tensor<2xi32>
}
