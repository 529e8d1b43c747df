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
  ASSERT_EQ(run(std::string("bufsmith fuzz --programs 1 --seed 5 --size 12 "
                            "--opt ./tool --allow-leaks --pipeline 'cse,") +
                bufferize + ",symbol-dce'")
                .status,
            0);
  for (const char *heuristic :
       {"top-down", "fuzzer analysis-fuzzer-seed=[0-9]+"})
    EXPECT_THAT(read("seen"),
                testing::ContainsRegex(
                    std::string("cse,one-shot-bufferize.bufferize-function-"
                                "boundaries analysis-heuristic=") +
                    heuristic + ".,symbol-dce"));
}
