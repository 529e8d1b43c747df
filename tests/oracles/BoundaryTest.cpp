// What is compared between the runs of a source and of its compiled form.

#include "oracles/Boundary.h"
#include "tests/oracles/Interpret.h"

using namespace bufsmith;

using BoundaryTest = InterpreterTest;

TEST_F(BoundaryTest, ComparesAPublicGlobalThatOneSideNeverTouches) {
  std::string idle = "func.func @main() { return }";
  std::string storesOne = R"(memref.global @g : memref<i32> = $
    func.func @main() {
      %one = arith.constant 1 : i32
      %g = memref.get_global @g : memref<i32>
      memref.store %one, %g[] : memref<i32>
      return
    })";
  mlir::func::FuncOp entry = parse(idle);
  Boundary boundary =
      *Boundary::infer(entry, entry, ResultOwnership::Any, /*bufferized=*/true);
  auto compare = [&](const std::string &source, const std::string &compiled) {
    return boundary.compare(observe(source), observe(compiled))
        .value_or(Mismatch())
        .detail;
  };

  std::string buffer = "memref.global @g : memref<i32> = $\n" + idle;
  EXPECT_EQ(compare(with(storesOne, "dense<0>"), with(buffer, "dense<0>")),
            "global @g: element [] is 0, expected 1");
  EXPECT_EQ(compare(with(storesOne, "dense<1>"), with(buffer, "dense<1>")), "");
  EXPECT_EQ(
      compare(with(storesOne, "uninitialized"), with(buffer, "uninitialized")),
      "global @g: element [] is uninitialised, expected 1");
  EXPECT_EQ(compare("ml_program.global public mutable @g(dense<0> : "
                    "tensor<i32>) : tensor<i32>\n" +
                        idle,
                    with(storesOne, "dense<0>")),
            "global @g: element [] is 1, expected 0");
}
