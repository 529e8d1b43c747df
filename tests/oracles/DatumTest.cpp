// Reading, printing, placing and comparing data.

#include "mlir/AsmParser/AsmParser.h"
#include "oracles/Compare.h"
#include "tests/oracles/Interpret.h"

using namespace mlir;
using namespace bufsmith;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {
class DatumTest : public InterpreterTest {
protected:
  static std::string findError(StringRef attribute, StringRef type) {
    return llvm::toString(
        Datum::fromAttribute(parseAttribute(attribute, &getContext()),
                             parseType(type, &getContext()))
            .takeError());
  }

  static FailureOr<Placement> placeMatrix(StringRef layout, bool scatter) {
    Type type = parseType(with("memref<?x?xi32 $>", layout), &getContext());
    return place(cast<BaseMemRefType>(type), {2, 3}, scatter);
  }
};
} // namespace

TEST_F(DatumTest, AttributesRoundTrip) {
  const std::pair<const char *, const char *> values[] = {
      {"true", "i1"},
      {"-3 : index", "index"},
      {"1.5 : f16", "f16"},
      {"dense<[[1, 2], [3, -4]]> : tensor<2x2xi7>", "memref<?x2xi7>"},
      {"dense<0.25> : tensor<f64>", "tensor<*xf64>"},
      {"dense<> : tensor<0x3xi32>", "tensor<?x3xi32>"}};
  for (auto [attribute, type] : values)
    EXPECT_EQ(datum(attribute, type).toAttribute(),
              parseAttribute(attribute, &getContext()))
        << attribute;
}

TEST_F(DatumTest, AWrongAttributeSaysWhy) {
  EXPECT_THAT(findError("1 : i32", "i64"), HasSubstr("types differ"));
  EXPECT_THAT(findError("1 : i32", "tensor<i32>"), HasSubstr("dense"));
  EXPECT_THAT(findError("dense<1> : tensor<2xi32>", "tensor<3xi32>"),
              HasSubstr("shapes differ"));
  EXPECT_THAT(findError("dense<1> : tensor<99999999999xi32>", "tensor<?xi32>"),
              HasSubstr("elements"));
}

TEST_F(DatumTest, LongTextIsCutShort) {
  std::string text =
      datum("dense<1> : tensor<9999xi32>", "tensor<?xi32>").str();
  EXPECT_LT(text.size(), 300U);
  EXPECT_THAT(text, testing::EndsWith("1, ...]"));
}

TEST_F(DatumTest, PlacementFollowsTheLayout) {
  Placement identity = placeMatrix("", true).value();
  EXPECT_THAT(identity.strides, ElementsAre(3, 1));
  EXPECT_EQ(identity.allocationSize, 6);

  Placement columns =
      placeMatrix(", strided<[1, ?], offset: 5>", false).value();
  EXPECT_THAT(columns.strides, ElementsAre(1, 2));
  EXPECT_EQ(columns.allocationSize, 11);

  Placement gaps = placeMatrix(", strided<[?, ?], offset: ?>", true).value();
  EXPECT_GT(gaps.offset, 0);
  EXPECT_GT(gaps.strides[1], 1);
  EXPECT_GT(gaps.strides[0], 2 * gaps.strides[1] + 1);

  EXPECT_TRUE(failed(placeMatrix(", strided<[2, 1]>", false)));
}

TEST_F(DatumTest, ComparisonNamesTheFirstDifference) {
  auto matrix = [](StringRef elements) {
    return datum(with("dense<$> : tensor<2x2xi32>", elements), "tensor<*xi32>");
  };
  Datum expected = matrix("[[1, 1], [1, 1]]");
  Datum actual = matrix("[[1, 1], [9, 8]]");
  EXPECT_EQ(findDifference(expected, actual),
            "element [1, 0] is 9, expected 1");
  expected.elements[2].defined = expected.elements[3].defined = false;
  EXPECT_EQ(findDifference(expected, actual), std::nullopt);
  actual.elements[1].defined = false;
  EXPECT_EQ(findDifference(expected, actual),
            "element [0, 1] is uninitialised, expected 1");
  actual.shape = {4};
  EXPECT_EQ(findDifference(expected, actual), "shape is [4], expected [2, 2]");
}
