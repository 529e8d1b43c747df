// An outer buffer that escapes through two levels of branches is freed once.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: true, true, 5 : i32
// INPUT: true, false, 5 : i32
// INPUT: false, true, 5 : i32
// EXPECT: clean
func.func @main(%p: i1, %q: i1, %x: i32) -> memref<4xi32> {
  %outer = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%outer : memref<4xi32>)
  %result = scf.if %p -> memref<4xi32> {
    %middle = memref.alloc() : memref<4xi32>
    linalg.add ins(%outer, %outer : memref<4xi32>, memref<4xi32>) outs(%middle : memref<4xi32>)
    %inner = scf.if %q -> memref<4xi32> {
      scf.yield %middle : memref<4xi32>
    } else {
      scf.yield %outer : memref<4xi32>
    }
    scf.yield %inner : memref<4xi32>
  } else {
    scf.yield %outer : memref<4xi32>
  }
  return %result : memref<4xi32>
}
