// Scripts around the stock `mlir-opt` that stand for other people's compilers.

#ifndef BUFSMITH_TESTS_COMMANDS_OPTFIXTURE_H
#define BUFSMITH_TESTS_COMMANDS_OPTFIXTURE_H

#include "tests/commands/Shell.h"

namespace bufsmith {

class OptFixture : public CommandTest {
protected:
  static constexpr const char *bufferize =
      "one-shot-bufferize{bufferize-function-boundaries}";
  static constexpr const char *loadFaults =
      " --load-pass-plugin=\"$BUILD/lib/BufsmithFaults.so\" ";

  /// A case that must copy its argument, and free the copy.
  static std::string makeCase(const std::string &passes) {
    return "// PIPELINE: " + passes + R"(
// INPUT: dense<[1, 2]> : tensor<2xi32>, 1 : index
func.func @main(%t: tensor<2xi32>, %i: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : i32
  %u = tensor.insert %c7 into %t[%i] : tensor<2xi32>
  %old = tensor.extract %t[%i] : tensor<2xi32>
  %new = tensor.extract %u[%c0] : tensor<2xi32>
  return %old, %new : i32, i32
}
)";
  }

  static std::string getFullPipeline() {
    return std::string(bufferize) + ",buffer-deallocation-pipeline";
  }

  void writeTool(const std::string &name, const std::string &script) {
    write(name, "#!/bin/bash\n" + script + "\n");
    ASSERT_EQ(run("chmod +x " + name).status, 0);
  }

  /// A tool that runs the planted `fault` after each `pass`.
  void writeFaultyTool(const std::string &name, const std::string &pass,
                       const std::string &fault) {
    writeTool(name, "sed -E '/mlir_reproducer/s/" + pass + "(\\{[^}]*\\})?/&," +
                        fault + "/g' | mlir-opt" + loadFaults + "\"$@\"");
  }

  /// What `check --json` says of the case `text`.
  llvm::json::Object check(const std::string &flags, const std::string &text) {
    write("case.mlir", text);
    return parseObject(run("bufsmith check --json case.mlir " + flags).out);
  }

  /// Such as "leak in cse".
  static std::string summarize(const llvm::json::Object &entry) {
    llvm::StringRef pass = entry.getString("pass").value_or("");
    return (entry.getString("verdict").value_or("nothing") +
            (pass.empty() ? "" : " in ") + pass)
        .str();
  }
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_COMMANDS_OPTFIXTURE_H
