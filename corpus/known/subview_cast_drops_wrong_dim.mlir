// PIPELINE: canonicalize
// INPUT: dense<[[[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[10, 11, 12], [13, 14, 15], [16, 17, 18]]]> : tensor<2x3x3xi32>, 1 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from SubViewOpMemRefCastFolder on memref.subview
// CAUSE: canonicalize: wrong data from SubViewOpMemRefCastFolder on memref.subview
// Folding a cast into a rank-reducing subview changes which dimension it drops.
func.func @main(%arg0: memref<2x?x3xi32>, %arg1: index) -> memref<1x2xi32, strided<[?, ?], offset: ?>> {
  %cast = memref.cast %arg0 : memref<2x?x3xi32> to memref<2x?x3xi32, strided<[?, ?, ?], offset: ?>>
  %subview = memref.subview %cast[0, %arg1, 1] [1, 2, 1] [1, 1, 1] : memref<2x?x3xi32, strided<[?, ?, ?], offset: ?>> to memref<1x2xi32, strided<[?, ?], offset: ?>>
  return %subview : memref<1x2xi32, strided<[?, ?], offset: ?>>
}
