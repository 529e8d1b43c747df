// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>, dense<[11, 12]> : tensor<2xi32>, false, 31 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.while, tensor.cast
// A result of scf.while whose type differs from that of its init is not taken for an alias of it.
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<2xi32>, %arg2: i1, %arg3: i32) -> tensor<?xi32> {
  %0:2 = scf.while (%arg4 = %arg0, %arg5 = %arg1) : (tensor<?xi32>, tensor<2xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
    %cast = tensor.cast %arg5 : tensor<2xi32> to tensor<?xi32>
    scf.condition(%arg2) %arg4, %cast : tensor<?xi32>, tensor<?xi32>
  } do {
  ^bb0(%arg4: tensor<?xi32>, %arg5: tensor<?xi32>):
    %cast = tensor.cast %arg5 : tensor<?xi32> to tensor<2xi32>
    scf.yield %arg4, %cast : tensor<?xi32>, tensor<2xi32>
  }
  %1 = linalg.fill ins(%arg3 : i32) outs(%arg1 : tensor<2xi32>) -> tensor<2xi32>
  return %0#1 : tensor<?xi32>
}
