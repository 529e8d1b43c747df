// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index, 21 : i32
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: wrong data with scf.index_switch
// CAUSE: one-shot-bufferize{bufferize-function-boundaries=false}: wrong data with scf.index_switch
// CAUSE: one-shot-bufferize: wrong data with scf.for, scf.index_switch
// CAUSE: one-shot-bufferize: lost data with scf.index_switch, tensor.extract_slice, tensor.insert_slice
// CAUSE: one-shot-bufferize: lost data with branches, scf.index_switch, tensor.extract_slice, tensor.insert_slice; blocks form a loop
// The result of scf.index_switch is not taken for an alias of what it yields.
func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: i32) -> tensor<2xi32> {
  %0 = scf.index_switch %arg1 -> tensor<2xi32> 
  case 0 {
    scf.yield %arg0 : tensor<2xi32>
  }
  default {
    scf.yield %arg0 : tensor<2xi32>
  }
  %inserted = tensor.insert %arg2 into %0[%arg1] : tensor<2xi32>
  return %arg0 : tensor<2xi32>
}
