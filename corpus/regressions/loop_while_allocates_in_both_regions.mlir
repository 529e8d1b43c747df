// Both regions of a while loop hand on a new buffer and free the old one.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : i32
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 40 : i32
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %limit: i32) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %last = scf.while (%old = %arg) : (memref<4xi32>) -> memref<4xi32> {
    %doubled = memref.alloc() : memref<4xi32>
    linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%doubled : memref<4xi32>)
    %value = memref.load %doubled[%c0] : memref<4xi32>
    %again = arith.cmpi slt, %value, %limit : i32
    scf.condition(%again) %doubled : memref<4xi32>
  } do {
  ^bb0(%current: memref<4xi32>):
    %next = memref.alloc() : memref<4xi32>
    linalg.add ins(%current, %arg : memref<4xi32>, memref<4xi32>) outs(%next : memref<4xi32>)
    scf.yield %next : memref<4xi32>
  }
  return %last : memref<4xi32>
}
