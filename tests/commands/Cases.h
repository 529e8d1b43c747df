// Small cases, and pipelines with planted faults, that several tests use.

#ifndef BUFSMITH_TESTS_COMMANDS_CASES_H
#define BUFSMITH_TESTS_COMMANDS_CASES_H

#include <string>

namespace bufsmith {

inline const std::string bufferize =
    "one-shot-bufferize{bufferize-function-boundaries "
    "allow-return-allocs-from-loops}";
/// Uses an argument in place of the copy that bufferization made of it.
inline const std::string writeInPlace =
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map},"
    "fault-write-in-place,buffer-deallocation-pipeline";
inline const std::string withPlugin =
    " --load-pass-plugin $BUILD/lib/BufsmithFaults.so ";

/// It needs one copy, which one free must follow.
inline const std::string writeThenRead = R"mlir(
// INPUT: dense<[1, 2]> : tensor<2xi32>, 9 : i32, 1 : index
func.func @main(%t: tensor<2xi32>, %v: i32, %i: index) -> (i32, i32) {
  %w = tensor.insert %v into %t[%i] : tensor<2xi32>
  %new = tensor.extract %w[%i] : tensor<2xi32>
  %old = tensor.extract %t[%i] : tensor<2xi32>
  return %new, %old : i32, i32
}
)mlir";

} // namespace bufsmith

#endif // BUFSMITH_TESTS_COMMANDS_CASES_H
