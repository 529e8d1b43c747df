// Every edit of every reduction rule can be carried out on any program, whether
// or not a reduction would get to try it.

#include "harness/reduce/Rules.h"
#include "generators/Generator.h"
#include "mlir/IR/Verifier.h"
#include "oracles/Dialects.h"

#include <gtest/gtest.h>

using namespace bufsmith;
using namespace mlir;

namespace {
class RulesTest : public testing::Test {
protected:
  RulesTest() {
    registerUpstreamDialects(registry);
    context = createContext(registry);
    context->getDiagEngine().registerHandler([](Diagnostic &) {});
  }

  /// Adds to `validEdits` the edits that leave valid IR, by rule.
  void tryAllEdits(OwnedModule module, ArrayRef<Attribute> input) {
    Specimen specimen{std::move(module), {}, SmallVector<Attribute>(input)};
    specimen.entry = specimen.module->lookupSymbol<func::FuncOp>("main");
    uint64_t before = hashProgram(*specimen.module);
    specimen.module->walk([&](Operation *op) {
      for (auto [rule, count] : llvm::zip_equal(reductionRules, validEdits)) {
        Edits edits;
        rule(op, specimen, edits);
        for (const Edit &edit : edits) {
          Draft draft(specimen);
          if (!edit(draft))
            continue;
          draft.sweepOps();
          draft.sweepDeclarations();
          count += succeeded(verify(*draft.copy.module));
        }
      }
    });
    EXPECT_EQ(hashProgram(*specimen.module), before);
  }

  DialectRegistry registry;
  std::unique_ptr<MLIRContext> context;
  std::array<unsigned, reductionRules.size()> validEdits{};
};
} // namespace

TEST_F(RulesTest, EachRuleWorksOnGeneratedProgramsAndSparesTheOriginal) {
  const char *count = std::getenv("BUFSMITH_TEST_PROGRAMS");
  for (unsigned index : llvm::seq<unsigned>(count ? std::stoul(count) : 100)) {
    Choices choices = Choices::fromSeed(1, index);
    GeneratedProgram program = generateProgram(*context, choices, {.size = 30});
    tryAllEdits(std::move(program.module), program.inputs.front());
  }
  // The generator keeps its sizes small.
  tryAllEdits(llvm::cantFail(parseProgram({.ir = R"(
      func.func @main() -> tensor<90xi32> {
        %t = arith.constant dense<1> : tensor<90xi32>
        return %t : tensor<90xi32>
      })"},
                                          *context)),
              {});
  for (auto [rule, valid] : llvm::enumerate(validEdits))
    EXPECT_GT(valid, 0U) << "rule " << rule;
}

TEST_F(RulesTest, DropsASharedOutputThatIsInsertedIntoItself) {
  tryAllEdits(llvm::cantFail(parseProgram({.ir = R"(
      func.func @main() {
        %t = arith.constant dense<1> : tensor<2xi32>
        %r = scf.forall (%i) in (1) shared_outs(%s = %t) -> tensor<2xi32> {
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %s into %s[0] [2] [1] : tensor<2xi32> into tensor<2xi32>
          }
        }
        return
      })"},
                                          *context)),
              {});
  EXPECT_EQ(validEdits[llvm::find(reductionRules, &dropCarriedValues) -
                       reductionRules.begin()],
            1U);
}
