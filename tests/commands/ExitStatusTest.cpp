// A run that tested nothing, or broke off, must look neither clean nor like a
// finding.

#include "tests/commands/OptFixture.h"

using namespace bufsmith;
using testing::HasSubstr;
using testing::Not;

namespace {
class ExitStatusTest : public OptFixture {
protected:
  void SetUp() override {
    OptFixture::SetUp();
    write("cases/a.mlir", makeCase(getFullPipeline()));
  }

  void expectError(const std::string &command, const std::string &cause) {
    Result result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(cause)) << command;
  }
};
} // namespace

TEST_F(ExitStatusTest, RefusesOptionsThatWouldTestNothing) {
  expectError("bufsmith fuzz --programs 1 --out out --pipeline '" +
                  getFullPipeline() + ",convert-to-llvm'",
              "stop before lowering");
  EXPECT_NE(run("test -e out").status, 0);
  expectError("bufsmith check cases --pipeline ''", "--pipeline is empty");
  expectError("bufsmith check cases --pass-timeout nan", "--pass-timeout");
  expectError("bufsmith reduce cases/a.mlir --function f",
              "no entry named 'f'");
}

TEST_F(ExitStatusTest, ARunThatEndsBeforeItsFirstVerdictDoesNotPass) {
  writeTool("stuck", R"(input=$(cat)
    ((${#input} > 20000)) && exec sleep 60
    exec mlir-opt "$@" <<<"$input")");
  Result result = run("bufsmith fuzz --opt ./stuck --time 1s --jobs 1 --seed 1 "
                      "--fail-on-new");
  EXPECT_EQ(result.status, 3) << result.out << result.err;
}

TEST_F(ExitStatusTest, LostOutputIsNoFinding) {
  expectError("bufsmith gate cases >/dev/full", "cannot write the output");
}

TEST_F(ExitStatusTest, AFailedSetupIsNoFinding) {
  write("scripts/setup", "#!/bin/sh\necho broken >&2; exit 1\n");
  expectError(
      "chmod +x scripts/setup; cp \"$SOURCE/scripts/bufsmith\" scripts; "
      "scripts/bufsmith gate",
      "broken");
}

TEST_F(ExitStatusTest, CheckKeepsAFileNameText) {
  write("b\x1B.mlir", makeCase(getFullPipeline()));
  Result result = run("bufsmith check b*.mlir");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, Not(HasSubstr("\x1B")));
}

TEST_F(ExitStatusTest, AnInterruptedBaselineGateDoesNotPass) {
  Result result = run(R"sh(set -m
    bufsmith gate cases --baseline-opt mlir-opt --opt mlir-opt --time 5m --seed 1 \
      --pipeline cse --allow-leaks --engine interp --junit gate.xml 2>log & gate=$!
    until grep -qs 'fresh program' log || ! kill -0 $gate; do sleep 0.1; done
    kill -TERM $gate; wait $gate)sh");
  EXPECT_EQ(result.status, 3) << result.out;
  EXPECT_THAT(result.out, HasSubstr("interrupted"));
  EXPECT_THAT(read("gate.xml"), HasSubstr("type=\"unjudged\""));
}

TEST_F(ExitStatusTest, ABaselineGateDoesNotPassACompilerThatRefusesAll) {
  write("cases/leaks.mlir", makeCase(bufferize));
  writeTool("strict",
            "sed s/buffer-deallocation-pipeline/transform-interpreter/"
            " | mlir-opt \"$@\"");
  Result result = run("bufsmith gate cases --programs 0 --baseline-opt "
                      "mlir-opt --opt ./strict");
  EXPECT_THAT(result.out, HasSubstr("1 wrong in both, 1 newly refused"));
  EXPECT_EQ(result.status, 3);
}
