// Users' own passes and pipelines.

#include "tests/commands/OptFixture.h"

using namespace bufsmith;
using testing::HasSubstr;

using PluginTest = OptFixture;

TEST_F(PluginTest, PassesRunInProcessAndInATool) {
  std::string text = makeCase(getFullPipeline() + ",fault-double-free");
  for (std::string flags : {"", "--opt mlir-opt"})
    EXPECT_EQ(summarize(check(flags + loadFaults, text)),
              "double-free in fault-double-free");
}

TEST_F(PluginTest, APluginThatOnlyTheToolLoadsIsNoError) {
  write("theirs.so", "for another release");
  writeTool("tool", R"(exec mlir-opt \
    "${@/%=*theirs.so/=$BUILD/lib/BufsmithFaults.so}")");
  std::string flags = "--load-pass-plugin theirs.so --pipeline '" +
                      getFullPipeline() + ",fault-drop-free'";
  EXPECT_EQ(summarize(check(flags + " --opt ./tool", makeCase("cse"))),
            "leak in fault-drop-free");
  EXPECT_EQ(run("bufsmith check case.mlir " + flags).status, 2);
}

TEST_F(PluginTest, AMissingPluginIsAnError) {
  write("case.mlir", makeCase("cse"));
  for (std::string flag : {"--load-pass-plugin", "--load-dialect-plugin",
                           "--opt mlir-opt --load-pass-plugin"}) {
    Result result = run("bufsmith check case.mlir " + flag + " missing.so");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("missing.so"));
  }
}

TEST_F(PluginTest, FuzzVariesTheAnalysisInsideAPipeline) {
  writeTool("tool", R"(tee -a seen | mlir-opt "$@")");
  // With this option the tool does not refuse a program for its loops.
  ASSERT_EQ(run("bufsmith fuzz --programs 1 --seed 5 --size 12 --opt ./tool "
                "--allow-leaks --pipeline 'cse,one-shot-bufferize{"
                "bufferize-function-boundaries allow-return-allocs-from-loops},"
                "symbol-dce'")
                .status,
            0);
  for (const char *heuristic :
       {"top-down", "fuzzer analysis-fuzzer-seed=[0-9]+"})
    EXPECT_THAT(read("seen"),
                testing::ContainsRegex(
                    std::string("cse,one-shot-bufferize.bufferize-function-"
                                "boundaries allow-return-allocs-from-loops "
                                "analysis-heuristic=") +
                    heuristic + ".,symbol-dce"));
}

/// A case that reads its argument after the plugin's op has cleared a copy.
static std::string makeDialectCase(const std::string &passes,
                                   const std::string &attributes) {
  return "// PIPELINE: " + passes + R"(
// INPUT: dense<[1, 2]> : tensor<2xi32>
func.func @main(%t: tensor<2xi32>) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %u = outside.clear %t )" +
         attributes + R"( : tensor<2xi32>
  %old = tensor.extract %t[%c0] : tensor<2xi32>
  %new = tensor.extract %u[%c0] : tensor<2xi32>
  %kept = tensor.extract %u[%c1] : tensor<2xi32>
  return %old, %new, %kept : i32, i32, i32
}
)";
}

static const std::string loadDialect =
    " --load-dialect-plugin=\"$BUILD/lib/BufsmithDialect.so\" ";

TEST_F(PluginTest, ADialectIsJudgedInProcessAndInATool) {
  std::string right = makeDialectCase(getFullPipeline(), "");
  std::string wrong = makeDialectCase(getFullPipeline(), "{hides_write}");
  for (std::string flags : {"", "--opt mlir-opt"}) {
    EXPECT_EQ(summarize(check(flags + loadDialect, right)), "clean") << flags;
    EXPECT_EQ(summarize(check(flags + loadDialect, wrong)),
              "wrong-result in one-shot-bufferize")
        << flags;
    EXPECT_EQ(run("bufsmith check case.mlir " + flags).status, 2) << flags;
  }
}

TEST_F(PluginTest, AFaultOfADialectIsReduced) {
  for (std::string flags : {"", "--opt mlir-opt"}) {
    flags += loadDialect;
    write("large.mlir", makeDialectCase(getFullPipeline(), "{hides_write}"));
    ASSERT_EQ(run("bufsmith reduce large.mlir -o small.mlir " + flags).status,
              0);
    std::string small = read("small.mlir");
    EXPECT_THAT(small, HasSubstr("outside.clear"));
    EXPECT_LT(llvm::StringRef(small).count("tensor.extract"), 3u) << small;
    EXPECT_EQ(summarize(check(flags, small)),
              "wrong-result in one-shot-bufferize");
  }
}
