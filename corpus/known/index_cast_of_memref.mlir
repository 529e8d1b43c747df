// PIPELINE: ownership-based-buffer-deallocation
// EXPECT: abi-violation
// CAUSE: ownership-based-buffer-deallocation: wrong lifetime with arith.index_cast
// Deallocation takes arith.index_cast of a memref for a view of its operand.
func.func @main() -> memref<2xindex> {
  %c7_i32 = arith.constant 7 : i32
  %alloc = memref.alloc() {alignment = 64 : i64} : memref<2xi32>
  linalg.fill ins(%c7_i32 : i32) outs(%alloc : memref<2xi32>)
  %0 = arith.index_cast %alloc : memref<2xi32> to memref<2xindex>
  return %0 : memref<2xindex>
}
