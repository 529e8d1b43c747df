// Two results that are one buffer on one path share one free.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: true, 3 : i32
// INPUT: false, 3 : i32
// EXPECT: clean
func.func @main(%cond: i1, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %pair:2 = scf.if %cond -> (memref<4xi32>, memref<4xi32>) {
    %both = memref.alloc() : memref<4xi32>
    linalg.fill ins(%x : i32) outs(%both : memref<4xi32>)
    scf.yield %both, %both : memref<4xi32>, memref<4xi32>
  } else {
    %left = memref.alloc() : memref<4xi32>
    %right = memref.alloc() : memref<4xi32>
    linalg.fill ins(%x : i32) outs(%left : memref<4xi32>)
    linalg.add ins(%left, %left : memref<4xi32>, memref<4xi32>) outs(%right : memref<4xi32>)
    scf.yield %left, %right : memref<4xi32>, memref<4xi32>
  }
  %a = memref.load %pair#0[%c0] : memref<4xi32>
  %b = memref.load %pair#1[%c0] : memref<4xi32>
  return %a, %b : i32, i32
}
