// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2, 3, 4, 5]> : tensor<5xi32>, 0 : index, 2 : index, 1 : index, false
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with arith.select, linalg.generic, tensor.extract_slice
// A select of two overlapping slices counts as equivalent to one, so an elementwise op runs in place.
func.func @main(%arg0: tensor<?xi32>, %arg1: index, %arg2: index, %arg3: index, %arg4: i1) -> tensor<?xi32> {
  %extracted_slice = tensor.extract_slice %arg0[%arg1] [%arg2] [1] : tensor<?xi32> to tensor<?xi32>
  %extracted_slice_0 = tensor.extract_slice %arg0[%arg3] [%arg2] [1] : tensor<?xi32> to tensor<?xi32>
  %0 = arith.select %arg4, %extracted_slice_0, %extracted_slice : tensor<?xi32>
  %mapped = linalg.map ins(%0 : tensor<?xi32>) outs(%extracted_slice_0 : tensor<?xi32>)
    (%in: i32, %init: i32) {
      linalg.yield %in : i32
    }
  return %mapped : tensor<?xi32>
}
