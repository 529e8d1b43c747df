// A result that nothing reads is freed all the same.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: 2 : i32
// EXPECT: clean
func.func private @make(%x: i32) -> (memref<4xi32>, i32) {
  %new = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%new : memref<4xi32>)
  return %new, %x : memref<4xi32>, i32
}
func.func @main(%x: i32) -> i32 {
  %unused, %value = call @make(%x) : (i32) -> (memref<4xi32>, i32)
  return %value : i32
}
