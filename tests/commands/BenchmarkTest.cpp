// The benchmark's baseline really builds and runs programs. No figure is
// checked, since figures depend on the machine.

#include "tests/commands/Shell.h"

using namespace bufsmith;
using namespace testing;

using BenchmarkTest = CommandTest;

TEST_F(BenchmarkTest, OnlyTheAsanScriptSeesALeak) {
  write("leak.mlir", R"(
    func.func @main() -> i32 {
      %seven = arith.constant 7 : i32
      %c1 = arith.constant 1 : index
      %tensor = tensor.splat %seven : tensor<2xi32>
      %element = tensor.extract %tensor[%c1] : tensor<2xi32>
      vector.print %element : i32
      %zero = arith.constant 0 : i32
      return %zero : i32
    })");
  auto runScript = [&](const std::string &way, const std::string &pipeline) {
    return run("LSAN_OPTIONS=use_stacks=0:use_registers=0 "
               "\"$SOURCE/benchmarks/stock-tools\" " +
               way + " \"$(dirname \"$(type -p mlir-opt)\")\" leak.mlir " +
               pipeline + " 1");
  };
  Result result = runScript("runner", "one-shot-bufferize");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("7\n"));
  result = runScript("asan", "one-shot-bufferize");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("detected memory leaks"));
  result = runScript("asan", "one-shot-bufferize,buffer-deallocation-pipeline");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.out, "7\n");
  EXPECT_EQ(runScript("asan", "no-such-pass").status, 2);
}

TEST_F(BenchmarkTest, NamesAnUnknownSection) {
  Result result = run("\"$BUILD/benchmarks/bufsmith-benchmark\" speed");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("no section 'speed'"));
}
