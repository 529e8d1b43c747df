// `bufsmith gate --baseline-opt`.

#include "tests/commands/OptFixture.h"

using namespace bufsmith;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {
class BaselineTest : public OptFixture {
protected:
  void SetUp() override {
    OptFixture::SetUp();
    write("cases/a.mlir", makeCase(getFullPipeline()));
    writeFaultyTool("faulty", "one-shot-bufferize", "fault-drop-copy");
  }

  /// Flags for a gate whose new side alone runs the planted `fault`.
  std::string plantInNewSide(const std::string &passes,
                             const std::string &fault) {
    writeTool("old", "sed s/" + fault + "/symbol-dce/ | mlir-opt \"$@\"");
    return " --baseline-opt ./old --pipeline '" + passes + "," + fault + "'" +
           loadFaults;
  }

  Result runGate(const std::string &flags) {
    return run("bufsmith gate cases --programs 0 " + flags);
  }
};
} // namespace

TEST_F(BaselineTest, FailsOnACaseThatGotWorse) {
  Result result = runGate(plantInNewSide(bufferize, "fault-drop-copy") +
                          "--allow-leaks --junit gate.xml");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, HasSubstr("regressed: cases/a.mlir: @main was clean "
                                    "and is now wrong-result"));
  EXPECT_THAT(result.out, HasSubstr("// EXPECT: wrong-result"));
  EXPECT_THAT(read("gate.xml"), HasSubstr("<failure"));
}

TEST_F(BaselineTest, ListsWhatGotFixed) {
  Result result = runGate("--baseline-opt ./faulty");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out,
              HasSubstr("fixed: cases/a.mlir: @main was wrong-result "
                        "(one-shot-bufferize) and is now clean"));
}

TEST_F(BaselineTest, PassesOnWhatBothGetWrong) {
  Result result = runGate("--baseline-opt ./faulty --opt ./faulty");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("1 wrong in both"));
}

TEST_F(BaselineTest, FindsAndReducesARegressionWithNoCorpus) {
  Result result =
      run("mkdir none; bufsmith gate none --programs 5 --seed 1 --out found" +
          plantInNewSide(
              "one-shot-bufferize{bufferize-function-boundaries "
              "allow-return-allocs-from-loops},buffer-deallocation-pipeline",
              "fault-double-free"));
  EXPECT_EQ(result.status, 1) << result.out << result.err;
  EXPECT_THAT(result.out, Not(HasSubstr("not reduced")));
  EXPECT_EQ(run(std::string("bufsmith check found") + loadFaults).status, 1);
  EXPECT_EQ(run("bufsmith check found --opt ./old").status, 0);
}

TEST_F(BaselineTest, PassesOnAnOldFaultThatARefusalHid) {
  writeTool(
      "strict",
      R"(sed s/buffer-deallocation-pipeline/transform-interpreter/ | ./faulty "$@")");
  Result result = runGate("--baseline-opt ./strict --opt ./faulty");
  EXPECT_NE(result.status, 1) << result.out;
  EXPECT_THAT(result.out, HasSubstr("1 differed but"));
}

TEST_F(BaselineTest, PassesOnFreshProgramsWithOneToolOnBothSides) {
  Result result = run("mkdir none; bufsmith gate none --baseline-opt mlir-opt "
                      "--opt mlir-opt --programs 8 --seed 1");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("8 fresh programs"));
}

TEST_F(BaselineTest, PassesOnAFaultThatComesAndGoes) {
  // Of the runs on the program, the old side gets those that work, at first.
  writeTool("erratic", R"(input=$(cat)
    [[ $input == *tensor.insert* ]] && echo >>runs
    (($(wc -l <runs) % 3 == 1)) && exec ./faulty "$@" <<<"$input"
    exec mlir-opt "$@" <<<"$input")");
  write("runs", "");
  Result result = runGate("--baseline-opt ./erratic --opt ./erratic");
  EXPECT_NE(result.status, 1) << result.out;
  EXPECT_THAT(result.out, HasSubstr("1 differed but"));
}

TEST_F(BaselineTest, PassesOnAFaultThatTheOldHeapHides) {
  writeTool("lucky", R"([[ $GLIBC_TUNABLES == *perturb* ]] && exec ./faulty "$@"
    exec mlir-opt "$@")");
  Result result = runGate("--baseline-opt ./lucky --opt ./faulty");
  EXPECT_NE(result.status, 1) << result.out;
  EXPECT_THAT(result.out, HasSubstr("1 differed but"));
}

TEST_F(BaselineTest, ShowsTheChangeInMemory) {
  writeTool("thrifty", R"(sed '/mlir_reproducer/s/one-shot/canonicalize,&/' |
    mlir-opt "$@")");
  write("cases/a.mlir", "// PIPELINE: " + getFullPipeline() + R"(
func.func @main(%t: tensor<2xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %u = tensor.insert %x into %t[%c0] : tensor<2xi32>
  %old = tensor.extract %t[%c0] : tensor<2xi32>
  return %old : i32
})");
  Result result = runGate(std::string("--baseline-opt mlir-opt --opt ./thrifty "
                                      "--allow-leaks --pipeline '") +
                          bufferize + "'");
  EXPECT_EQ(result.status, 0) << result.err;
  for (const char *name : {"allocations", "bytes copied", "peak memory"})
    EXPECT_THAT(result.out,
                ContainsRegex(name + std::string(" +[1-9][0-9]* -> 0 .-100")));
}

TEST_F(BaselineTest, CannotTellWhenNothingRunsUnderBoth) {
  writeTool("old", R"(sed s/tensor.insert/tensor.unknown/ | mlir-opt "$@")");
  EXPECT_EQ(runGate("--baseline-opt ./old --opt ./faulty").status, 3);
}

TEST_F(BaselineTest, RejectsFlagsThatDoNotFit) {
  for (const char *flags :
       {"--time 1s", "--baseline-opt mlir-opt --update",
        "--baseline-opt ./missing", "--baseline-opt mlir-opt --time soon"})
    EXPECT_EQ(run(std::string("bufsmith gate cases ") + flags).status, 2)
        << flags;
}
