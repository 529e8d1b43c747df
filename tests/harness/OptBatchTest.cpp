// `Judge::runAll` with an external tool: each program gets its own verdict.

#include "Paths.h"
#include "harness/external/Probe.h"
#include "oracles/Dialects.h"
#include "llvm/Support/FileUtilities.h"

#include <gmock/gmock.h>

using namespace bufsmith;
using namespace llvm;

/// The verdicts on programs that each allocate `size` bytes, under a pipeline
/// that frees them and one that does not. The tool is the bash `script`.
static std::vector<std::string> judgeBatch(const std::string &script,
                                           ArrayRef<int> sizes) {
  SmallString<128> path;
  EXPECT_FALSE(sys::fs::createTemporaryFile("tool", "sh", path));
  FileRemover remover(path);
  cantFail(writeToOutput(path, [&](raw_ostream &os) {
    os << "#!/bin/bash\nPATH=" BUFSMITH_LLVM_TOOLS_DIR ":$PATH\n" << script;
    return Error::success();
  }));
  EXPECT_FALSE(sys::fs::setPermissions(path, sys::fs::owner_all));

  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  Judge judge(cantFail(
      adoptTool({.registry = &registry, .engine = Engine::Interpreter}, path)));
  std::vector<Trial> trials;
  for (int size : sizes)
    trials.push_back({.program = {.ir = "func.func @main() -> index {\n"
                                        "  %n = arith.constant " +
                                        std::to_string(size) + R"( : index
                              %m = memref.alloc(%n) : memref<?xi8>
                              return %n : index
                            })"},
                      .variants = {{"ownership-based-buffer-deallocation"},
                                   {"symbol-dce"}}});
  std::vector<std::string> verdicts;
  for (Outcomes &outcomes : judge.runAll(trials))
    for (const Outcome &outcome : cantFail(std::move(outcomes)))
      verdicts.push_back(toString(outcome.verdict).str());
  return verdicts;
}

static const auto crashesOnTheSecond = testing::ElementsAre(
    "clean", "leak", "compiler-crash", "compiler-crash", "clean", "leak");

TEST(OptBatchTest, PinsACrashOnItsProgram) {
  // It prints what comes before the program, as a tool that crashes does.
  EXPECT_THAT(judgeBatch(R"(input=$(cat) marker=$'//\tnext program'
    [[ $input == *"= 666 "* ]] || exec mlir-opt "$@" <<<"$input"
    before=${input%%= 666 *}
    mlir-opt "$@" <<<"${before%"$marker"*}$marker"
    kill -SEGV $$)",
                         {1, 666, 3}),
              crashesOnTheSecond);
}

TEST(OptBatchTest, PinsACrashThatComesBeforeAnyOutput) {
  EXPECT_THAT(judgeBatch(R"(input=$(cat)
    [[ $input == *"= 666 "* ]] && kill -SEGV $$
    exec mlir-opt "$@" <<<"$input")",
                         {1, 666, 3}),
              crashesOnTheSecond);
}
