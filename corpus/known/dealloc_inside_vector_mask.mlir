// PIPELINE: ownership-based-buffer-deallocation
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xindex>, dense<true> : tensor<1xi1>, dense<21> : tensor<1xindex>, 0 : index
// EXPECT: invalid-ir
// CAUSE: ownership-based-buffer-deallocation: invalid-ir with vector.mask
// CAUSE: ownership-based-buffer-deallocation: invalid-ir with branches, vector.mask
// Deallocation puts ops into the region of vector.mask, which may hold only one.
func.func @main(%arg0: memref<2x2xindex>, %arg1: vector<1xi1>, %arg2: vector<1xindex>, %arg3: index) {
  vector.mask %arg1 { vector.transfer_write %arg2, %arg0[%arg3, %arg3] : vector<1xindex>, memref<2x2xindex> } : vector<1xi1>
  return
}
