// Runs the real binaries for tests, each test in a scratch folder of its own.

#ifndef BUFSMITH_TESTS_COMMANDS_SHELL_H
#define BUFSMITH_TESTS_COMMANDS_SHELL_H

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>
#include <string>

namespace bufsmith {

class CommandTest : public testing::Test {
protected:
  struct Result {
    int status = 0;
    std::string out, err;
  };

  void SetUp() override;
  void TearDown() override;

  /// Runs `command` with bash in the scratch folder. Our binaries and LLVM's
  /// are on the PATH; $SOURCE and $BUILD name the source and build folders.
  Result run(const std::string &command);

  /// Paths are relative to the scratch folder.
  void write(const std::string &path, llvm::StringRef contents);
  std::string read(const std::string &path);

  static llvm::json::Object parseObject(llvm::StringRef text);

  std::string scratch;
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_COMMANDS_SHELL_H
