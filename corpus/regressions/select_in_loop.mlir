// The buffer that a select does not pick is freed on that trip.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 2 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 3 : index
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %until: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %arg) -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%old, %arg : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    %take = arith.cmpi ult, %i, %until : index
    %next = arith.select %take, %new, %old : memref<4xi32>
    scf.yield %next : memref<4xi32>
  }
  %value = memref.load %last[%c3] : memref<4xi32>
  return %value : i32
}
