// PIPELINE: expand-strided-metadata
// INPUT: dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>, 2 : index, 3 : index
// EXPECT: compiler-crash
// LEAKS: allowed
// CAUSE: expand-strided-metadata: crash in mlir::IntegerAttr::getValue
// The lowering of expand_shape allows only one dynamic size in a group.
func.func @main(%arg0: memref<?xi32>, %arg1: index, %arg2: index) -> memref<?x?xi32> {
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [%arg1, %arg2] : memref<?xi32> into memref<?x?xi32>
  return %expand_shape : memref<?x?xi32>
}
