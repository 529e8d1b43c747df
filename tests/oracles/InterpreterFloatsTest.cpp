// Tolerances accept every right answer, and still reject a wrong one.

#include "oracles/Compare.h"
#include "tests/oracles/Interpret.h"

#include <cmath>
#include <numeric>
#include <random>

using namespace bufsmith;

namespace {
class InterpreterFloats : public InterpreterTest {
protected:
  static Datum makeReals(llvm::ArrayRef<float> values, bool isShaped) {
    Datum reals{mlir::Float32Type::get(&getContext()), isShaped};
    if (isShaped)
      reals.shape = {static_cast<int64_t>(values.size())};
    for (float value : values)
      reals.elements.push_back({llvm::APInt::floatToBits(value)});
    return reals;
  }

  static bool accepts(const Datum &expected, float actual) {
    return !findDifference(expected, makeReals(actual, false));
  }

  Datum sum(llvm::ArrayRef<float> terms) {
    constexpr char program[] = R"(func.func @main(%v: vector<$xf32>) -> f32 {
      %sum = vector.reduction <add>, %v : vector<$xf32> into f32
      return %sum : f32
    })";
    return observe(with(program, std::to_string(terms.size())),
                   {{{makeReals(terms, true)}}})
        .results.at(0);
  }

  Datum apply(const char *ops, float operand) {
    return observe(with("func.func @main(%x: f32) -> f32 {\n$\n"
                        "return %r : f32\n}",
                        ops),
                   {{{makeReals(operand, false)}}})
        .results.at(0);
  }
};
} // namespace

TEST_F(InterpreterFloats, SmallIntegersStayExact) {
  Datum total = sum({1000000, -3, 7, 2000000});
  EXPECT_EQ(total.elements[0].tolerance, 0);
  EXPECT_TRUE(accepts(total, 3000004));
  EXPECT_FALSE(accepts(total, 3000005));
  EXPECT_EQ(sum({0.5, 0.25, 3}).elements[0].tolerance, 0);
}

TEST_F(InterpreterFloats, AnyOrderOfASumIsAccepted) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    std::vector<float> terms(20);
    for (float &term : terms)
      term = static_cast<float>(static_cast<int>(random() % 20001) - 10000) / 7;
    Datum total = sum(terms);
    std::shuffle(terms.begin(), terms.end(), random);
    float shuffled = std::accumulate(terms.begin(), terms.end(), 0.0F);
    EXPECT_TRUE(accepts(total, shuffled));
    EXPECT_FALSE(accepts(total, shuffled + 0.5F));
  }
}

TEST_F(InterpreterFloats, CancellationKeepsItsDoubt) {
  for (const Datum &total : {sum({1e8, -1e8, 1}), sum({1e8, 1, -1e8})}) {
    EXPECT_TRUE(accepts(total, 0));
    EXPECT_TRUE(accepts(total, 1));
    EXPECT_FALSE(accepts(total, 1000));
  }
}

TEST_F(InterpreterFloats, LibmMayBeOffByAFewUlps) {
  Datum result = apply("%e = math.exp %x : f32\n%r = math.sin %e : f32", 2);
  float nearby = std::nextafter(std::exp(2.0F), 0.0F);
  EXPECT_TRUE(accepts(result, std::sin(nearby)));
  EXPECT_FALSE(accepts(result, std::sin(nearby + 0.001F)));
}

TEST_F(InterpreterFloats, NaNsAndZerosAreAlike) {
  EXPECT_TRUE(accepts(apply("%r = arith.divf %x, %x : f32", 0), -NAN));
  EXPECT_FALSE(accepts(apply("%r = arith.divf %x, %x : f32", 0), 1));
  EXPECT_TRUE(accepts(apply("%r = arith.negf %x : f32", 0), 0));
}

TEST_F(InterpreterFloats, WhatRoundingDecidesIsUndefined) {
  constexpr char body[] = R"(
    %three = arith.constant 3.0 : f32
    %x = arith.constant $ : f32
    %third = arith.divf %x, %three : f32
    %back = arith.mulf %third, %three : f32
    %same = arith.cmpf oeq, %back, %x : f32
    %whole = arith.fptosi %back : f32 to i32
    show %same : i1
    show %whole : i32)";
  EXPECT_EQ(runBody(with(body, "6.0")), "true 6");
  EXPECT_EQ(runBody(with(body, "7.0")), "? ?");
}

TEST_F(InterpreterFloats, NarrowTypesAndSoftmax) {
  EXPECT_EQ(runBody(R"(
    %n = arith.constant 257 : i32
    %half = arith.sitofp %n : i32 to f16
    %brain = arith.sitofp %n : i32 to bf16
    show %half : f16
    show %brain : bf16
    %x = arith.constant dense<[[5.0, 1.0], [5.0, 1.0]]> : tensor<2x2xf64>
    %s = linalg.softmax dimension(0) ins(%x : tensor<2x2xf64>) outs(%x : tensor<2x2xf64>) -> tensor<2x2xf64>
    show %s : tensor<2x2xf64>)"),
            "257 256 [[0.5, 0.5], [0.5, 0.5]]");
}
