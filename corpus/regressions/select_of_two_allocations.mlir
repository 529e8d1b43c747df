// Returning one of two buffers frees the other.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: true, 3 : i32
// INPUT: false, 3 : i32
// EXPECT: clean
func.func @main(%cond: i1, %x: i32) -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<4xi32>)
  linalg.mul ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%b : memref<4xi32>)
  %picked = arith.select %cond, %a, %b : memref<4xi32>
  return %picked : memref<4xi32>
}
