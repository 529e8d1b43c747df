// Generated pipelines are valid, and their options make a difference.

#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "tests/generators/Programs.h"

#include <gmock/gmock.h>
#include <set>

using namespace bufsmith;
using namespace mlir;
using testing::ContainsRegex;
using testing::Not;

namespace {

class PipelinesTest : public ProgramTest {
protected:
  static void SetUpTestSuite() { registerAllPasses(); }
};

} // namespace

TEST_F(PipelinesTest, PipelinesParseAndKeepTheirOrder) {
  constexpr unsigned numPrograms = 500;
  double total = 0;
  for (unsigned index = 0; index < numPrograms; ++index) {
    GeneratedProgram program = generate(index);
    total += program.pipelines.size();
    for (const auto &[passes, deallocates] : program.pipelines) {
      ASSERT_TRUE(
          succeeded(parsePassPipeline("builtin.module(" + passes + ")")))
          << passes;
      EXPECT_EQ(deallocates, StringRef(passes).contains("deallocation"));
      EXPECT_THAT(passes,
                  Not(ContainsRegex("deallocation.*(hoisting|out-params|"
                                    "to-stack|one-shot|equivalent)")));
    }
  }
  EXPECT_NEAR(total / numPrograms, 9, 1);
}

TEST_F(PipelinesTest, TheDefaultPipelineComesFirst) {
  GeneratorOptions options;
  for (const char *name : {"memref-program", "cf-loop", "arith.index_cast",
                           "bufferization.dealloc_tensor"})
    options.featureScales[name] = 0;
  for (unsigned index = 0; index < 200; ++index)
    EXPECT_THAT(
        generate(index, options).pipelines.front().passes,
        testing::MatchesRegex("one-shot-bufferize.bufferize-function-boundaries"
                              "( allow-return-allocs-from-loops)?.,"
                              "buffer-deallocation-pipeline"));
}

TEST_F(PipelinesTest, NothingFoldsAWrittenToBufferBeforeTheAnalysis) {
  GeneratorOptions options{.forcedFeatures = {"bufferization.to_buffer",
                                              "to-buffer-written",
                                              "empty-tensor-to-alloc-tensor"}};
  unsigned numWritten = 0;
  for (unsigned index = 0; index < 200; ++index) {
    GeneratedProgram program = generate(index, options);
    if (!llvm::is_contained(program.features, "to-buffer-written"))
      continue;
    ++numWritten;
    for (const GeneratedPipeline &pipeline : program.pipelines)
      EXPECT_THAT(
          pipeline.passes,
          Not(ContainsRegex("(canonicalize|cse|to-alloc-tensor).*one-shot")));
  }
  EXPECT_GT(numWritten, 10u);
}

TEST_F(PipelinesTest, AnalysisSeedsChangeTheInPlaceDecisions) {
  constexpr unsigned numPrograms = 100;
  unsigned numSensitive = 0;
  GeneratorOptions options;
  // A loop of blocks may crash the analysis, which runs in this process.
  for (const char *name : {"memref-program", "cf-loop"})
    options.featureScales[name] = 0;
  ScopedDiagnosticHandler ignoreRefusals(context.get(), [](Diagnostic &) {});
  for (unsigned index = 0; index < numPrograms; ++index) {
    std::set<std::string> decisions;
    for (unsigned seed = 1; seed <= 4; ++seed) {
      GeneratedProgram program = generate(index, options);
      PassManager manager(context.get());
      ASSERT_TRUE(succeeded(parsePassPipeline(
          "one-shot-bufferize{bufferize-function-boundaries test-analysis-only "
          "allow-return-allocs-from-loops analysis-heuristic=fuzzer "
          "analysis-fuzzer-seed=" +
              std::to_string(seed) + "}",
          manager)));
      if (succeeded(manager.run(*program.module)))
        decisions.insert(print(program));
    }
    numSensitive += decisions.size() > 1;
  }
  EXPECT_GT(numSensitive, numPrograms / 4);
}
