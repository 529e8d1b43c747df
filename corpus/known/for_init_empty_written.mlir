// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<1> : tensor<1xi32>, 1 : index, 3 : index, 31 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data where the body of scf.for writes the tensor that is its init
// CAUSE: one-shot-bufferize: wrong data where the body of scf.while writes the tensor that is its init
// CAUSE: one-shot-bufferize: lost data where the body of scf.for writes the tensor that is its init, with arith.select
// A loop and a write in its body share the buffer of one tensor.empty.
func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: index, %arg3: i32) -> tensor<3xi32> {
  %0 = tensor.empty() : tensor<3xi32>
  %1 = scf.for %arg4 = %arg1 to %arg2 step %arg1 iter_args(%arg5 = %0) -> (tensor<3xi32>) {
    %inserted = tensor.insert %arg3 into %0[%arg1] : tensor<3xi32>
    %inserted_slice = tensor.insert_slice %arg0 into %arg5[%arg4] [1] [1] : tensor<1xi32> into tensor<3xi32>
    scf.yield %inserted_slice : tensor<3xi32>
  }
  return %1 : tensor<3xi32>
}
