// The copy that keeps the previous trip's tensor readable is freed on each trip.
// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},buffer-deallocation-pipeline
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index
// INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 3 : index
// EXPECT: clean
func.func @main(%arg: tensor<4xi32>, %trips: index) -> (tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%old = %arg) -> tensor<4xi32> {
    %top = tensor.extract %old[%c3] : tensor<4xi32>
    %written = tensor.insert %top into %old[%i] : tensor<4xi32>
    %overwritten = tensor.extract %old[%i] : tensor<4xi32>
    %new = tensor.insert %overwritten into %written[%c3] : tensor<4xi32>
    scf.yield %new : tensor<4xi32>
  }
  return %last, %arg : tensor<4xi32>, tensor<4xi32>
}
