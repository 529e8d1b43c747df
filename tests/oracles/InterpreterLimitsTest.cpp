// What the interpreter declines, how it scales, and how it is extended.

#include "oracles/interpreter/Semantics.h"
#include "tests/oracles/Interpret.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufsmith;
using testing::HasSubstr;

namespace {
class InterpreterLimits : public InterpreterTest {
protected:
  Fault decline(llvm::StringRef text, const InterpreterOptions &options = {}) {
    Fault fault = observe(text, {}, options).fault.value();
    EXPECT_EQ(fault.verdict, Verdict::Unsupported);
    return fault;
  }
};
} // namespace

TEST_F(InterpreterLimits, EndlessLoop) {
  Fault fault = decline(R"(func.func @main() {
    cf.br ^again
  ^again:
    cf.br ^again
  })",
                        {.maxSteps = 1000});
  EXPECT_TRUE(fault.exhausted);
  EXPECT_THAT(fault.detail, HasSubstr("limit of 1000 steps"));
}

TEST_F(InterpreterLimits, EndlessRecursion) {
  Fault fault = decline(R"(func.func @main() {
    %t = tensor.empty() : tensor<1xi32>
    linalg.map outs(%t : tensor<1xi32>) (%old: i32) {
      func.call @main() : () -> ()
      linalg.yield %old : i32
    }
    return
  })");
  EXPECT_TRUE(fault.exhausted);
  EXPECT_THAT(fault.detail, HasSubstr("nested calls"));
}

TEST_F(InterpreterLimits, HugeTensors) {
  for (const char *op : {"tensor.empty() : tensor<1000000x1000000xf32>",
                         "memref.alloc() : memref<4294967296x4294967296xi8>",
                         "arith.constant dense<1> : tensor<1000000000000xi8>"})
    EXPECT_THAT(decline(with("func.func @main() {\n$\nreturn\n}", op)).detail,
                HasSubstr("elements in memory"));
}

TEST_F(InterpreterLimits, UnknownThingsMatterOnlyWhenReached) {
  constexpr char program[] = R"(
    func.func private @elsewhere()
    func.func @main() {
      %go = arith.constant true
      scf.if %go {} else { "other.skipped"() : () -> () }
      $
      return
    })";
  EXPECT_EQ(run(with(program, "")), "");
  EXPECT_THAT(decline(with(program, "\"other.op\"() : () -> ()")).detail,
              HasSubstr("other.op"));
  EXPECT_THAT(decline(with(program, "call @elsewhere() : () -> ()")).detail,
              HasSubstr("@elsewhere"));
  EXPECT_THAT(
      decline(with(program, "tensor.empty() : tensor<2xcomplex<f32>>")).detail,
      HasSubstr("complex<f32>"));
}

TEST_F(InterpreterLimits, ALoopOfInsertsTakesLinearWork) {
  auto countSteps = [&](const char *size) {
    Observation seen = observe(with(R"(func.func @main() -> tensor<$xindex> {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = arith.constant $ : index
      %zeros = arith.constant dense<0> : tensor<$xindex>
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %zeros) -> tensor<$xindex> {
        %old = tensor.extract %t[%i] : tensor<$xindex>
        %new = arith.addi %old, %i : index
        %next = tensor.insert %new into %t[%i] : tensor<$xindex>
        scf.yield %next : tensor<$xindex>
      }
      return %r : tensor<$xindex>
    })",
                                    size));
    EXPECT_FALSE(seen.fault);
    return seen.steps;
  };
  EXPECT_LE(countSteps("10000"), 10 * countSteps("1000"));
}

TEST_F(InterpreterLimits, AWatcherSeesValuesAndChoices) {
  std::string log;
  auto onValue = [&](mlir::Value, llvm::function_ref<Datum()> read) {
    log += read().str() + " ";
  };
  auto onChoice = [&](mlir::Operation *op, bool taken) {
    log += llvm::formatv("{0}={1} ", op->getName(), taken);
  };
  observe(R"(func.func @main() {
    %b = arith.constant true
    %t = tensor.splat %b : tensor<2xi1>
    scf.if %b { %v = vector.broadcast %b : i1 to vector<1xi1> }
    return
  })",
          {}, {.onValue = onValue, .onChoice = onChoice});
  EXPECT_EQ(log, "true [true, true] scf.if=true [true] ");
}

static const interpreter::Semantics
    reverse("toy.reverse", [](interpreter::Machine &m, mlir::Operation *op) {
      const interpreter::View &input = m.view(op->getOperand(0));
      m.give(m.generate(input.elementType(), input.sizes, [&](auto at) {
        return m.load(input, input.sizes[0] - 1 - at[0]);
      }));
    });

TEST_F(InterpreterLimits, RunsOpsOfOtherDialectsOnceRegistered) {
  EXPECT_EQ(runBody(R"(
    %r = "toy.reverse"(%t) : (tensor<4xi32>) -> tensor<4xi32>
    show %r : tensor<4xi32>)"),
            "[13, 12, 11, 10]");
}
