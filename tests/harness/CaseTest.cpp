// Case files and pipelines as text.

#include "harness/Case.h"
#include "harness/Pipeline.h"
#include "harness/Variants.h"
#include "mlir/InitAllPasses.h"

#include <gmock/gmock.h>
#include <random>

using namespace bufsmith;
using testing::ElementsAre;
using testing::HasSubstr;

static const std::string body = "func.func @main() {\n  return\n}\n";

TEST(CaseTest, ReadsAHeaderAsPeopleSaveIt) {
  std::vector<Case> cases =
      parseCases("\xEF\xBB\xBF// A title\r\n\r\n//pipeline:  cse \r\n// Input: "
                 "1 : index\r\n"
                 "// INPUT: 2 : index\r\n// expect: Leak, double-free\r\n// "
                 "Leaks: ALLOWED\r\n" +
                     body,
                 "a.mlir");
  ASSERT_EQ(cases.size(), 1U);
  EXPECT_EQ(cases[0].headerError, "");
  EXPECT_EQ(cases[0].pipeline, "cse");
  EXPECT_THAT(cases[0].inputs, ElementsAre("1 : index", "2 : index"));
  EXPECT_THAT(cases[0].expected,
              ElementsAre(Verdict::Leak, Verdict::DoubleFree));
  EXPECT_TRUE(cases[0].leaksAllowed);
  EXPECT_EQ(cases[0].ir, "// A title\n\n\n\n\n\n\n" + body);
}

TEST(CaseTest, LeavesProseBelowTheHeaderAlone) {
  Case testCase = parseCases(body + "// Input: a tensor\n", "a.mlir").front();
  EXPECT_THAT(testCase.inputs, testing::IsEmpty());
}

TEST(CaseTest, NamesWhatIsWrongWithAHeader) {
  auto parse = [](const std::string &header) {
    return parseCases(header + body, "a.mlir").front();
  };
  EXPECT_THAT(parse("// PIPELINE: a\n// PIPELINE: b\n").headerError,
              HasSubstr("two different PIPELINE"));
  EXPECT_THAT(parse("// PIPELINE: a,\n//   b\n").headerError,
              HasSubstr("on one line"));
  EXPECT_THAT(parse("// LEAKS: maybe\n").headerError, HasSubstr("'maybe'"));
  EXPECT_THAT(parse("\xFF\xFE").headerError, HasSubstr("UTF-16"));
  EXPECT_THAT(parse("// EXPECT: lake\n").expectError, HasSubstr("'lake'"));
}

TEST(CaseTest, ChunksKeepTheirLinesAndTakeTheFilesPipeline) {
  std::vector<Case> cases = parseCases(
      "// PIPELINE: cse\n// -----\n" + body + "// -----\n// nothing\n" +
          "// -----\n// PIPELINE: inline\n" + body,
      "a.mlir");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].pipeline, "cse");
  EXPECT_EQ(cases[0].firstLine, 3U);
  EXPECT_EQ(cases[1].pipeline, "inline");
  EXPECT_EQ(cases[1].firstLine, 9U);
}

TEST(CaseTest, SplitsDumpsButKeepsAHeaderAboveTheFirst) {
  std::string dump = "// -----// IR Dump After CSE (cse) //----- //\n" + body;
  std::vector<Case> cases =
      parseCases("// EXPECT: leak\n" + dump + dump, "a.mlir");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_THAT(cases[0].expected, ElementsAre(Verdict::Leak));
  EXPECT_EQ(cases[1].firstLine, 7U);
  EXPECT_EQ(cases[1].ir, body);
}

TEST(CaseTest, WritesAPipelineOfSeveralLinesOnOne) {
  Case written{.ir = body, .pipeline = "a{x\ny},\r\nb"};
  EXPECT_EQ(parseCases(written.str(), "a.mlir").front().pipeline, "a{x y},  b");
}

TEST(CaseTest, ReadsWhatItWrites) {
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    Case written{.ir = body,
                 .pipeline = random() % 2 ? "cse,inline{a=b: c}" : "",
                 .inputs = std::vector<std::string>(random() % 3, "1 : i32"),
                 .expected = std::vector(random() % 3, Verdict(random() % 15)),
                 .leaksAllowed = random() % 2 == 0,
                 .causes = std::vector<std::string>(random() % 3, "a: b")};
    EXPECT_EQ(parseCases(written.str(), "a.mlir").front().str(), written.str());
  }
}

TEST(PipelineTest, SplitsIntoSinglePasses) {
  PassSteps steps = llvm::cantFail(splitPipeline(
      "builtin.module(a{x=1,2  y=\"p q\" z}, func.func(b,c{w={u v}}))"));
  EXPECT_EQ(joinPipeline(steps),
            "a{x=1,2 y=\"p q\" z},func.func(b),func.func(c{w={u v}})");
  EXPECT_TRUE(steps[0].enables("z"));
  EXPECT_FALSE(steps[0].enables("w"));
  for (const char *broken : {"a{", "a)", "f(a", "a{x=\"}"})
    EXPECT_THAT(toString(splitPipeline(broken).takeError()),
                HasSubstr("pair up"));
}

TEST(PipelineTest, LooksInsideTheDeallocationPipeline) {
  mlir::registerAllPasses();
  PassSteps steps = llvm::cantFail(expandPipeline(
      "buffer-deallocation-pipeline{private-function-dynamic-ownership}"));
  EXPECT_EQ(joinPipeline(steps),
            "expand-realloc{emit-deallocs=false},canonicalize,"
            "ownership-based-buffer-deallocation{private-function-dynamic-"
            "ownership=true},canonicalize,buffer-deallocation-simplification,"
            "bufferization-lower-deallocations,cse,canonicalize");
}

TEST(PipelineTest, VariesOnlyTheAnalysis) {
  EXPECT_THAT(
      varyAnalysis("cse,one-shot-bufferize{a},b", 7, 1),
      ElementsAre("cse,one-shot-bufferize{a},b",
                  "cse,one-shot-bufferize{a analysis-heuristic=top-down},b",
                  HasSubstr("bottom-up-from-terminators"),
                  "cse,one-shot-bufferize{a analysis-heuristic=fuzzer "
                  "analysis-fuzzer-seed=7},b"));
  EXPECT_THAT(varyAnalysis("cse", 7, 1), ElementsAre("cse"));
}
