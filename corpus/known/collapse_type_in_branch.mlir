// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: true, 11 : i32, 1 : index
// EXPECT: invalid-ir
// LEAKS: allowed
// CAUSE: one-shot-bufferize: invalid-ir with scf.if, tensor.collapse_shape, tensor.extract_slice
// The type foreseen for a tensor.collapse_shape is not the one that it gets, so a branch that yields it has another type than its yield.
func.func @main(%arg0: i1, %arg1: i32, %arg2: index) {
  %0 = scf.if %arg0 -> (tensor<?x?xi32>) {
    %splat = tensor.splat %arg1[%arg2, %arg2] : tensor<?x?xi32>
    scf.yield %splat : tensor<?x?xi32>
  } else {
    %cst = arith.constant dense<[[[51], [52], [53]]]> : tensor<1x3x1xi32>
    %extracted_slice = tensor.extract_slice %cst[0, 0, 0] [%arg2, 3, %arg2] [1, 1, 1] : tensor<1x3x1xi32> to tensor<?x3x?xi32>
    %collapsed = tensor.collapse_shape %extracted_slice [[0, 1], [2]] : tensor<?x3x?xi32> into tensor<?x?xi32>
    scf.yield %collapsed : tensor<?x?xi32>
  }
  return
}
