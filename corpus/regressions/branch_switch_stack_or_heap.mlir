// Of a stack buffer, a heap buffer and an argument, only the heap buffer is freed.
// PIPELINE: buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 1 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 2 : index
// EXPECT: clean
func.func @main(%arg: memref<4xi32>, %which: index) -> i32 {
  %c3 = arith.constant 3 : index
  %stack = memref.alloca() : memref<4xi32>
  linalg.add ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%stack : memref<4xi32>)
  %picked = scf.index_switch %which -> memref<4xi32>
  case 0 {
    scf.yield %stack : memref<4xi32>
  }
  case 1 {
    %heap = memref.alloc() : memref<4xi32>
    linalg.mul ins(%arg, %arg : memref<4xi32>, memref<4xi32>) outs(%heap : memref<4xi32>)
    scf.yield %heap : memref<4xi32>
  }
  default {
    scf.yield %arg : memref<4xi32>
  }
  %value = memref.load %picked[%c3] : memref<4xi32>
  return %value : i32
}
