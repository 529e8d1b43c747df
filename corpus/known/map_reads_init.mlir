// PIPELINE: one-shot-bufferize{bufferize-function-boundaries}
// EXPECT: wrong-result
// LEAKS: allowed
// CAUSE: one-shot-bufferize: lost data with linalg.map
// CAUSE: one-shot-bufferize: wrong data with linalg.map
// CAUSE: one-shot-bufferize: wrong data with linalg.map, scf.for
// linalg.map claims not to read its init, so a new buffer for it is left empty.
func.func @main() -> tensor<2xi1> {
  %cst = arith.constant dense<[true, false]> : tensor<2xi1>
  %mapped = linalg.map ins(%cst : tensor<2xi1>) outs(%cst : tensor<2xi1>)
    (%in: i1, %init: i1) {
      linalg.yield %init : i1
    }
  return %mapped : tensor<2xi1>
}
