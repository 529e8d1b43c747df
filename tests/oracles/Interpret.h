// Runs the `@main` of a program's text in the interpreter.

#ifndef BUFSMITH_TESTS_ORACLES_INTERPRET_H
#define BUFSMITH_TESTS_ORACLES_INTERPRET_H

#include "oracles/interpreter/Interpreter.h"

#include <gmock/gmock.h>

namespace bufsmith {

class InterpreterTest : public testing::Test {
protected:
  static mlir::MLIRContext &getContext();

  /// Parses `text`, which must be valid, and keeps it until the next call.
  mlir::func::FuncOp parse(llvm::StringRef text);
  /// A value of `type` from the text of an attribute.
  static Datum datum(llvm::StringRef attribute, llvm::StringRef type);

  Observation observe(llvm::StringRef text, const Call &call = {},
                      const InterpreterOptions &options = {});
  /// The printed values and results, or else the name of the fault or leak.
  std::string run(llvm::StringRef text, const Call &call = {});
  /// The same for the body of a `@main` that gives what it prints or shows. It
  /// may use the indices `%c0` to `%c4`, the i32s `%k0` to `%k4`, `%true`,
  /// `%false`, and `%t`, a `tensor<4xi32>` of 10, 11, 12, 13. A line
  /// `show %v : type` prints a value of any type.
  std::string runBody(llvm::StringRef body, llvm::StringRef declarations = "");

  /// `text` with `$` replaced by `filling`, for a fault and its correct twin.
  static std::string with(llvm::StringRef text, llvm::StringRef filling);

  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_ORACLES_INTERPRET_H
