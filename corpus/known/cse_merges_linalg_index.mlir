// PIPELINE: cse
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, dense<[[11, 12, 13, 14], [15, 16, 17, 18]]> : tensor<2x4xi32>, 0 : index, 31 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: cse: wrong data with linalg.generic
// CAUSE: cse: wrong data with linalg.generic, scf.if
// CAUSE: cse: wrong data with linalg.generic, memref.subview
// The linalg.index of an inner op is merged with that of the op around it.
func.func @main(%arg0: memref<2x2xi32>, %arg1: memref<?x4xi32, strided<[?, ?], offset: ?>>, %arg2: index, %arg3: i32) {
  linalg.map outs(%arg0 : memref<2x2xi32>)
    (%init: i32) {
      %0 = linalg.index 1 : index
      linalg.map outs(%arg0 : memref<2x2xi32>)
        (%init_0: i32) {
          %2 = linalg.index 1 : index
          %3 = arith.index_cast %2 : index to i32
          linalg.yield %3 : i32
        }
      %1 = memref.load %arg1[%arg2, %0] : memref<?x4xi32, strided<[?, ?], offset: ?>>
      linalg.yield %arg3 : i32
    }
  return
}
