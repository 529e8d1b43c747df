// PIPELINE: canonicalize,ownership-based-buffer-deallocation
// INPUT: dense<[1, 2]> : tensor<2xi32>, 0 : index, 21 : i32
// EXPECT: leak
// CAUSE: ownership-based-buffer-deallocation: leak with bufferization.clone, memref.dealloc
// CAUSE: ownership-based-buffer-deallocation: leak with bufferization.clone, memref.dealloc, scf.for on scalars
// CAUSE: ownership-based-buffer-deallocation: leak with bufferization.clone, func.call, memref.dealloc
// Folding a clone erases the free of its source, which nothing else frees since it is managed manually.
func.func @main(%arg0: memref<2xi32>, %arg1: index, %arg2: i32) {
  %alloc = memref.alloc() {bufferization.manual_deallocation} : memref<2xi32>
  %0 = bufferization.clone %alloc : memref<2xi32> to memref<2xi32>
  %1 = memref.load %0[%arg1] : memref<2xi32>
  memref.dealloc %alloc {bufferization.manual_deallocation} : memref<2xi32>
  linalg.fill ins(%1 : i32) outs(%arg0 : memref<2xi32>)
  return
}
