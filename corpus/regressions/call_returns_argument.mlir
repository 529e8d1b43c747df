// A callee that returns its argument gives a copy, which the caller frees.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: 6 : i32
// EXPECT: clean
func.func private @identity(%arg: memref<4xi32>) -> memref<4xi32> {
  return %arg : memref<4xi32>
}
func.func @main(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %new = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%new : memref<4xi32>)
  %same = call @identity(%new) : (memref<4xi32>) -> memref<4xi32>
  %value = memref.load %same[%c0] : memref<4xi32>
  return %value : i32
}
