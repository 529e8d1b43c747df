// PIPELINE: canonicalize
// INPUT: dense<[1, 2]> : tensor<2xi64>, 0 : index, dense<[21, 22]> : tensor<2xi64>, 31 : i64
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: canonicalize: invalid-ir from MaskedLoadFolder on vector.maskedload
// CAUSE: canonicalize: invalid-ir from MaskedStoreFolder on vector.maskedstore
// A masked load or store whose mask is all true, as a contiguous gather gives, becomes a plain one though its memref has no unit stride.
func.func @main(%arg0: memref<2xi64, strided<[?], offset: ?>>, %arg1: index, %arg2: vector<2xi64>, %arg3: i64) {
  %cst = arith.constant dense<[0, 1]> : vector<2xi32>
  %cst_0 = arith.constant dense<true> : vector<2xi1>
  %0 = vector.gather %arg0[%arg1] [%cst], %cst_0, %arg2 : memref<2xi64, strided<[?], offset: ?>>, vector<2xi32>, vector<2xi1>, vector<2xi64> into vector<2xi64>
  %1 = vector.extract %0[1] : i64 from vector<2xi64>
  linalg.fill ins(%1 : i64) outs(%arg0 : memref<2xi64, strided<[?], offset: ?>>)
  return
}
