// PIPELINE: buffer-results-to-out-params
// INPUT: dense<1> : tensor<1xi32>
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params: invalid-ir with func.call
// The caller allocates an out parameter with the identity layout, and does not cast it to an equivalent strided one.
func.func private @f0(%arg0: memref<1xi32, strided<[1]>>) -> memref<1xi32, strided<[1]>> {
  return %arg0 : memref<1xi32, strided<[1]>>
}
func.func @main(%arg0: memref<1xi32, strided<[1]>>) {
  %0 = call @f0(%arg0) : (memref<1xi32, strided<[1]>>) -> memref<1xi32, strided<[1]>>
  return
}
