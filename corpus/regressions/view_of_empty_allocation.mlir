// Allocations of no elements are told apart, and each is freed.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: 0 : index, true
// INPUT: 0 : index, false
// INPUT: 3 : index, true
// EXPECT: clean
func.func @main(%size: index, %cond: i1) -> memref<?xi32> {
  %zero = arith.constant 0 : i32
  %a = memref.alloc(%size) : memref<?xi32>
  %fixed = memref.alloc() : memref<0xi32>
  %b = memref.cast %fixed : memref<0xi32> to memref<?xi32>
  linalg.fill ins(%zero : i32) outs(%a : memref<?xi32>)
  %picked = arith.select %cond, %a, %b : memref<?xi32>
  return %picked : memref<?xi32>
}
