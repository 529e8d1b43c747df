// PIPELINE: canonicalize,ownership-based-buffer-deallocation
// INPUT: 1 : index
// EXPECT: wrong-result
// CAUSE: ownership-based-buffer-deallocation: wrong data with memref.dealloc
// Folding a constant size into memref.alloc drops its manual_deallocation attribute.
func.func @main(%arg0: index) {
  %c4 = arith.constant 4 : index
  %alloc = memref.alloc(%c4) {bufferization.manual_deallocation} : memref<?xi32>
  %0 = memref.load %alloc[%arg0] : memref<?xi32>
  memref.store %0, %alloc[%arg0] : memref<?xi32>
  memref.dealloc %alloc {bufferization.manual_deallocation} : memref<?xi32>
  return
}
