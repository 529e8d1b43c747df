// Generated programs verify, repeat, and follow their options.

#include "generators/Generator.h"
#include "generators/OpGenerator.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Verifier.h"
#include "tests/generators/Programs.h"

#include <gmock/gmock.h>
#include <random>
#include <set>

using namespace bufsmith;
using namespace mlir;
using testing::Contains;

using GeneratorTest = ProgramTest;

static std::vector<uint8_t> makeBytes(std::mt19937 &random, size_t count) {
  std::vector<uint8_t> bytes(count);
  llvm::for_each(bytes, [&](uint8_t &byte) { byte = random(); });
  return bytes;
}

TEST_F(GeneratorTest, ProgramsVerify) {
  for (unsigned index = 0; index < getProgramCount(); ++index) {
    GeneratedProgram program = generate(index);
    ASSERT_TRUE(succeeded(verify(*program.module))) << index << print(program);
  }
}

TEST_F(GeneratorTest, TheSeedFixesTheProgram) {
  std::vector<std::string> first;
  for (unsigned index = 0; index < 50; ++index)
    first.push_back(print(generate(index)));
  context = makeContext();
  for (unsigned index : llvm::reverse(llvm::seq(50)))
    EXPECT_EQ(print(generate(index)), first[index]);
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), first.size());
}

TEST_F(GeneratorTest, AnyBytesGiveAValidProgram) {
  std::mt19937 random(1);
  std::vector<std::vector<uint8_t>> inputs = {{}};
  for (unsigned byte = 0; byte < 256; ++byte) {
    inputs.emplace_back(1000, byte);
    inputs.push_back(makeBytes(random, 2 * byte));
  }
  for (const std::vector<uint8_t> &bytes : inputs) {
    GeneratedProgram program = generate(bytes);
    ASSERT_TRUE(succeeded(verify(*program.module))) << print(program);
    ASSERT_FALSE(program.pipelines.empty());
  }
}

TEST_F(GeneratorTest, ASmallEditMakesASmallChange) {
  // The share of its ops, by name, that `x` has in common with `y`.
  auto getOverlap = [](ModuleOp x, ModuleOp y) {
    llvm::DenseMap<OperationName, int> counts;
    y.walk([&](Operation *op) { ++counts[op->getName()]; });
    double shared = 0;
    x.walk([&](Operation *op) { shared += counts[op->getName()]-- > 0; });
    return shared / countOps(x);
  };
  std::mt19937 random(2);
  constexpr unsigned trials = 300;
  double edited = 0, unrelated = 0;
  for (unsigned trial = 0; trial < trials; ++trial) {
    std::vector<uint8_t> bytes = makeBytes(random, 250);
    GeneratedProgram program = generate(bytes);
    bytes[random() % bytes.size()] += 1 + random() % 255;
    edited += getOverlap(*program.module, *generate(bytes).module);
    unrelated +=
        getOverlap(*program.module, *generate(makeBytes(random, 250)).module);
  }
  EXPECT_GT(edited / trials, 0.85);
  EXPECT_LT(unrelated / trials, 0.6);
}

TEST_F(GeneratorTest, TheMeanSizeIsALittleAboveFiftyOps) {
  double total = 0;
  for (unsigned index = 0; index < 1000; ++index)
    total += countOps(*generate(index).module);
  EXPECT_NEAR(total / 1000, 60, 6);
}

TEST_F(GeneratorTest, TheSizeCanBeSet) {
  for (unsigned size : {200, 2000}) {
    for (unsigned index = 0; index < 10; ++index) {
      GeneratedProgram program = generate(index, {.size = size});
      ASSERT_TRUE(succeeded(verify(*program.module))) << index;
      EXPECT_NEAR(countOps(*program.module), size, 0.4 * size);
    }
  }
}

TEST_F(GeneratorTest, FeatureNamesAreSortedAndDistinct) {
  std::vector<StringRef> names = getFeatureNames();
  EXPECT_EQ(llvm::adjacent_find(names, std::greater_equal<>()), names.end());
}

TEST_F(GeneratorTest, FeaturesCanBeScaledAndForced) {
  auto countSwitches = [&](const GeneratorOptions &options) {
    unsigned count = 0;
    for (unsigned index = 0; index < 300; ++index)
      count += StringRef(print(generate(index, options)))
                   .contains("scf.index_switch");
    return count;
  };
  unsigned usual = countSwitches({});
  EXPECT_GT(usual, 0u);
  EXPECT_EQ(countSwitches({.featureScales = {{"scf.index_switch", 0}}}), 0u);
  EXPECT_GT(countSwitches({.featureScales = {{"scf.index_switch", 5}}}),
            2 * usual);
  EXPECT_GT(countSwitches({.forcedFeatures = {"scf.index_switch"}}), 4 * usual);
}

TEST_F(GeneratorTest, EveryFeatureCanBeSwitchedOff) {
  GeneratorOptions options;
  for (StringRef name : getFeatureNames())
    options.featureScales[name] = 0;
  GeneratedProgram program = generate(0, options);
  EXPECT_TRUE(succeeded(verify(*program.module)));
  EXPECT_THAT(program.features, testing::IsEmpty());
  EXPECT_FALSE(program.pipelines.empty());
}

// The example of docs/generator.md. Its share keeps it out of the other tests.
static bool buildDuplicate(ProgramBuilder &b) {
  Value input = b.pickShaped();
  Value init = drawDestination(b, b.getForm(input), /*isRead=*/false, input);
  b.defineUpdate(linalg::CopyOp::create(b, input, init).getResult(0), init);
  return true;
}
static const OpGenerator duplicate("my.duplicate", {.share = 0, .rate = 300},
                                   buildDuplicate);

TEST_F(GeneratorTest, AnOpIsAddedFromOutside) {
  GeneratedProgram program =
      generate(0, {.featureScales = {{"memref-program", 0}, {"linalg.copy", 0}},
                   .forcedFeatures = {"my.duplicate"}});
  EXPECT_THAT(program.features, Contains("my.duplicate"));
  EXPECT_THAT(print(program), testing::HasSubstr("linalg.copy"));
}
