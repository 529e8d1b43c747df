// A global is never freed, and is copied when it is returned.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: true, 3 : i32
// INPUT: false, 3 : i32
// EXPECT: clean
memref.global "private" constant @table : memref<4xi32> = dense<[5, 6, 7, 8]>
func.func @main(%cond: i1, %x: i32) -> memref<4xi32> {
  %global = memref.get_global @table : memref<4xi32>
  %new = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%new : memref<4xi32>)
  %picked = arith.select %cond, %new, %global : memref<4xi32>
  return %picked : memref<4xi32>
}
