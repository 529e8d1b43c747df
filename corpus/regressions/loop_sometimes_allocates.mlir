// A buffer survives the trips that keep it, and not the one that replaces it.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 2 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 9 : index
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %when: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %first = memref.alloc() : memref<4xi32>
  memref.copy %arg, %first : memref<4xi32> to memref<4xi32>
  %last = scf.for %i = %c0 to %c4 step %c1 iter_args(%old = %first) -> memref<4xi32> {
    %now = arith.cmpi eq, %i, %when : index
    %next = scf.if %now -> memref<4xi32> {
      %new = memref.alloc() : memref<4xi32>
      linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
      scf.yield %new : memref<4xi32>
    } else {
      scf.yield %old : memref<4xi32>
    }
    scf.yield %next : memref<4xi32>
  }
  %value = memref.load %last[%c1] : memref<4xi32>
  return %value : i32
}
