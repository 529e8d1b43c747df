// PIPELINE: buffer-results-to-out-params
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: buffer-results-to-out-params: invalid-ir with func.constant
// CAUSE: drop-equivalent-buffer-results: invalid-ir with func.constant
// CAUSE: ownership-based-buffer-deallocation{private-function-dynamic-ownership}: invalid-ir with func.constant
// CAUSE: buffer-results-to-out-params{modify-public-functions}: invalid-ir with func.constant
// A signature is changed for calls but not for func.constant. Dynamic ownership and drop-equivalent-buffer-results do the same.
func.func private @f0(%arg0: memref<2xi32>) -> memref<2xi32> {
  return %arg0 : memref<2xi32>
}
func.func @main() {
  %f = constant @f0 : (memref<2xi32>) -> memref<2xi32>
  return
}
