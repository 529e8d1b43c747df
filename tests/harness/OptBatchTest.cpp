// `Judge::runAll` with an external tool: each program gets its own verdict.

#include "Paths.h"
#include "generators/Generator.h"
#include "harness/external/Bridge.h"
#include "harness/external/Pack.h"
#include "harness/external/Probe.h"
#include "mlir/Parser/Parser.h"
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

namespace {
class OptPackTest : public testing::Test {
protected:
  OptPackTest() {
    registerUpstreamDialects(registry);
    context = createContext(registry);
  }

  std::string makeProgram(int constant) {
    OwnedModule module = mlir::parseSourceString<mlir::ModuleOp>(
        "func.func @main(%t: tensor<2xi8>) -> (i8, tensor<2xi8>) attributes "
        "{text = \"%1 }> : (\\\"\"} {\n%n = arith.constant " +
            std::to_string(constant) +
            " : i8\n"
            "return %n, %t : i8, tensor<2xi8>\n}",
        context.get());
    return cantFail(exportProgram(*module, {}, /*keepLocations=*/false));
  }

  /// What the stock tool makes of `members` in one job.
  static std::vector<std::optional<OptResult>>
  runPack(ArrayRef<OptJob> members) {
    Pack pack(members);
    return pack.unpack(
        cantFail(runOptJobs({.optTool = BUFSMITH_LLVM_TOOLS_DIR "/mlir-opt",
                             .passPlugins = {BUFSMITH_BUILD_DIR
                                             "/lib/BufsmithFaults.so"}},
                            pack.getJob()))
            .front());
  }

  /// Such as "- crash -", with a dash for a member that gets no result.
  static std::string summarize(ArrayRef<std::optional<OptResult>> results) {
    return join(map_range(results,
                          [](const auto &result) -> StringRef {
                            return !result               ? "-"
                                   : result->death       ? "crash"
                                   : result->succeeded() ? "output"
                                                         : "error";
                          }),
                " ");
  }

  mlir::DialectRegistry registry;
  std::unique_ptr<mlir::MLIRContext> context;
};
} // namespace

TEST_F(OptPackTest, GivesEachMemberItsOwnOutput) {
  std::string one = makeProgram(1), two = makeProgram(2);
  auto results = runPack({{one, "cse"}, {two, "cse"}, {one, "symbol-dce"}});
  ASSERT_EQ(summarize(results), "output output output");
  std::vector<std::string> outputs;
  for (const std::optional<OptResult> &result : results)
    outputs.push_back(result.value_or(OptResult()).ir);
  EXPECT_EQ(outputs[0], outputs[2]);
  OwnedModule second = GenericReader().read(outputs[1], *context);
  ASSERT_TRUE(second);
  EXPECT_EQ(cantFail(exportProgram(*second, {}, false)), two);
}

TEST_F(OptPackTest, PinsAFailureOnItsMember) {
  std::string ir = makeProgram(1);
  EXPECT_EQ(summarize(runPack({{ir, "cse"}, {ir, "fault-crash"}, {ir, "cse"}})),
            "- crash -");
  EXPECT_EQ(
      summarize(runPack({{ir, "cse"}, {ir, "cse"}, {ir, "fault-break-ir"}})),
      "- - error");
  EXPECT_EQ(summarize(runPack({{ir, "cse"}, {ir, "no-such-pass"}})), "- -");
}

TEST_F(OptPackTest, TheReaderGivesBackWhatWasPrinted) {
  GenericReader reader;
  unsigned read = 0;
  for (uint64_t index : seq(60)) {
    Choices choices = Choices::fromSeed(1, index);
    std::string text = cantFail(exportProgram(
        *generateProgram(*context, choices, {}).module, {}, false));
    if (OwnedModule module = reader.read(text, *context)) {
      ++read;
      EXPECT_EQ(cantFail(exportProgram(*module, {}, false)), text);
    }
    EXPECT_FALSE(
        reader.read(text.substr(0, text.size() * index / 60), *context));
  }
  EXPECT_GT(read, 50u);
}

TEST(OptBatchTest, NamesTheFramesOfACrashAsASingleRunDoes) {
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  Judge judge(
      cantFail(adoptTool({.registry = &registry, .engine = Engine::Interpreter},
                         BUFSMITH_LLVM_TOOLS_DIR "/mlir-opt")));
  Case crashing =
      cantFail(readCases(BUFSMITH_SOURCE_DIR
                         "/corpus/known/hoisting_unreachable_block.mlir"))
          .front();
  Trial trial{.program = crashing, .variants = {{crashing.pipeline}}};
  Outcome alone = cantFail(judge.run(trial)).front();
  ASSERT_THAT(alone.frames, testing::Not(testing::IsEmpty()));
  for (Outcomes &outcomes : judge.runAll({trial, trial}))
    EXPECT_EQ(cantFail(std::move(outcomes)).front().frames, alone.frames);
}
