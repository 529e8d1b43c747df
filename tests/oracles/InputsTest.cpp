// Made-up inputs keep a function defined and reach its branches.

#include "oracles/Inputs.h"
#include "tests/oracles/Interpret.h"

#include <set>

using namespace bufsmith;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

namespace {
class InputsTest : public InterpreterTest {
protected:
  std::vector<Input> makeUp(llvm::StringRef text) {
    return llvm::cantFail(makeUpInputs(parse(text)));
  }

  std::vector<std::string> runMadeUp(llvm::StringRef text) {
    std::vector<std::string> outcomes;
    for (const Input &input : makeUp(text)) {
      Call call;
      for (const Datum &value : input)
        call.arguments.push_back({value});
      outcomes.push_back(run(text, call));
    }
    return outcomes;
  }
};
} // namespace

TEST_F(InputsTest, SizesAndIndicesFitTogether) {
  EXPECT_THAT(runMadeUp(R"(
    func.func @main(%whole: tensor<?x?xf32>, %part: tensor<?x20xf32>,
                    %at: index, %rows: index) -> tensor<?x?xf32> {
      %r = tensor.insert_slice %part into %whole[%at, 7] [%rows, 20] [1, 2]
          : tensor<?x20xf32> into tensor<?x?xf32>
      return %r : tensor<?x?xf32>
    })"),
              ElementsAre(StartsWith("[[")));
  EXPECT_THAT(runMadeUp(R"(
    func.func @main(%a: tensor<?x?xf32>, %b: tensor<7x?xf32>,
                    %c: tensor<3x9xf32>) -> tensor<3x9xf32> {
      %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<7x?xf32>)
          outs(%c : tensor<3x9xf32>) -> tensor<3x9xf32>
      return %r : tensor<3x9xf32>
    })"),
              ElementsAre(StartsWith("[[")));
}

TEST_F(InputsTest, ElementsCanServeAsIndices) {
  EXPECT_THAT(runMadeUp(R"(
    func.func @main(%t: tensor<2xi1>, %at: tensor<9xindex>) -> i1 {
      %c8 = arith.constant 8 : index
      %i = tensor.extract %at[%c8] : tensor<9xindex>
      %r = tensor.extract %t[%i] : tensor<2xi1>
      return %r : i1
    })"),
              ElementsAre(testing::AnyOf("true", "false")));
}

TEST_F(InputsTest, BothSidesOfBranchesAreTaken) {
  std::vector<std::string> outcomes = runMadeUp(R"(
    func.func @main(%flag: i1, %n: index) -> index {
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %key = arith.constant 37 : index
      %found = arith.cmpi eq, %n, %key : index
      cf.cond_br %found, ^exit(%key : index), ^other
    ^other:
      cf.cond_br %flag, ^exit(%c1 : index), ^exit(%c2 : index)
    ^exit(%r: index):
      return %r : index
    })");
  EXPECT_THAT(outcomes, testing::UnorderedElementsAre("1", "2", "37"));
}

TEST_F(InputsTest, LoopsRunMoreThanOnce) {
  std::vector<std::string> outcomes = runMadeUp(R"(
    func.func @main(%from: index, %to: index, %step: index) -> i1 {
      %no = arith.constant false
      %yes = arith.constant true
      %r:2 = scf.for %i = %from to %to step %step
          iter_args(%once = %no, %twice = %no) -> (i1, i1) {
        scf.yield %yes, %once : i1, i1
      }
      return %r#1 : i1
    })");
  EXPECT_THAT(outcomes, Contains("true"));
  EXPECT_THAT(outcomes, Each(testing::AnyOf("true", "false")));
}

TEST_F(InputsTest, ElementsDifferAndRepeatably) {
  constexpr char program[] =
      "func.func @main(%a: tensor<2x4xf32>, %b: memref<?xf32>, %x: f32) { "
      "return }";
  Input input = makeUp(program).at(0);
  std::set<std::string> seen;
  for (const Datum &value : input)
    for (const Element &element : value.elements)
      EXPECT_TRUE(seen.insert(toString(element, value.elementType)).second);
  EXPECT_EQ(makeUp(program).at(0)[1].str(), input[1].str());
}

TEST_F(InputsTest, AHopelessFunctionGetsOneInput) {
  EXPECT_THAT(runMadeUp(R"(func.func @main(%n: index) {
    %zero = arith.subi %n, %n : index
    arith.divui %n, %zero : index
    return
  })"),
              ElementsAre("undefined"));
}

TEST_F(InputsTest, ImpossibleArgumentsAreNamed) {
  auto findError = [&](const char *type) {
    return llvm::toString(
        makeUpInputs(parse(with("func.func @main(%a: $) { return }", type)))
            .takeError());
  };
  EXPECT_THAT(findError("vector<[4]xf32>"), HasSubstr("vector<[4]xf32>"));
  EXPECT_THAT(findError("tensor<1000000x1000000xf32>"), HasSubstr("limit"));
}
