// What a judge makes of a worker that dies, and the feedback that it collects.

#include "Paths.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tests/harness/GeneratedTrials.h"

using namespace bufsmith;

using JudgeTest = GeneratedTrials;

TEST_F(JudgeTest, PinsACrashOnItsVariantBetweenTwoThatTheJitRuns) {
  llvm::cantFail(
      mlir::PassPlugin::load(BUFSMITH_BUILD_DIR "/lib/BufsmithFaults.so"))
      .registerPassRegistryCallbacks();
  std::vector<Outcome> outcomes =
      run({.program = {.ir = "func.func @main() { return }"},
           .variants = {{"cse"}, {"fault-crash"}, {"canonicalize"}},
           .engine = Engine::Both});
  EXPECT_THAT(llvm::map_to_vector(outcomes, std::mem_fn(&Outcome::verdict)),
              testing::ElementsAre(Verdict::Clean, Verdict::CompilerCrash,
                                   Verdict::Clean));
}

TEST_F(JudgeTest, FeedbackTellsWhetherABufferWasOwnedAtRunTime) {
  auto getFeedback = [&](const std::string &input) {
    return run({.program = {.ir = R"(
        func.func @main(%c: i1, %m: memref<i32>) -> memref<i32> {
          %r = scf.if %c -> memref<i32> {
            %new = memref.alloc() : memref<i32>
            memref.copy %m, %new : memref<i32> to memref<i32>
            scf.yield %new : memref<i32>
          } else {
            scf.yield %m : memref<i32>
          }
          return %r : memref<i32>
        })",
                            .inputs = {input + ", dense<1> : tensor<i32>"}},
                .variants = {{"buffer-deallocation-pipeline"}},
                .collectFeedback = true})
        .front()
        .feedback;
  };
  EXPECT_EQ(getFeedback("true"), getFeedback("true"));
  EXPECT_NE(getFeedback("true"), getFeedback("false"));
}
