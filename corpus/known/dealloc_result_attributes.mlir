// PIPELINE: ownership-based-buffer-deallocation{private-function-dynamic-ownership=true}
// INPUT: dense<[1, 2]> : tensor<2xi32>
// EXPECT: invalid-ir
// CAUSE: ownership-based-buffer-deallocation{private-function-dynamic-ownership}: invalid-ir with func.call
// Ownership results are added to a function, and its result attributes are not extended.
func.func private @f0(%arg0: memref<2xi32>) -> (memref<2xi32> {bufsmith.note}) {
  return %arg0 : memref<2xi32>
}
func.func @main(%arg0: memref<2xi32>) {
  %0 = call @f0(%arg0) : (memref<2xi32>) -> memref<2xi32>
  return
}
