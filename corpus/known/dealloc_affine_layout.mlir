// PIPELINE: ownership-based-buffer-deallocation
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
// EXPECT: invalid-ir
// CAUSE: ownership-based-buffer-deallocation: invalid-ir in memref.extract_strided_metadata
// Deallocation asks for the strides of every memref, also of one whose layout has none.
func.func @main(%arg0: memref<2x2xi32, affine_map<(d0, d1) -> (d1, d0)>>) -> memref<2x2xi32, affine_map<(d0, d1) -> (d1, d0)>> {
  return %arg0 : memref<2x2xi32, affine_map<(d0, d1) -> (d1, d0)>>
}
