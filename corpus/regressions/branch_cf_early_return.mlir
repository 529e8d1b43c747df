// Each return frees what it does not give away.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: true, 7 : i32
// INPUT: false, 7 : i32
// EXPECT: clean
func.func @main(%cond: i1, %x: i32) -> memref<4xi32> {
  %first = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%first : memref<4xi32>)
  cf.cond_br %cond, ^early, ^late
^early:
  return %first : memref<4xi32>
^late:
  %second = memref.alloc() : memref<4xi32>
  linalg.mul ins(%first, %first : memref<4xi32>, memref<4xi32>) outs(%second : memref<4xi32>)
  return %second : memref<4xi32>
}
