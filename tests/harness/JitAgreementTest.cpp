// Tensor semantics, the reference, the interpreter and the JIT agree on
// generated programs. BUFSMITH_TEST_PROGRAMS sets how many are tried.

#include "harness/Variants.h"
#include "tests/harness/GeneratedTrials.h"

using namespace bufsmith;
using JitAgreement = GeneratedTrials;

static unsigned getProgramCount(unsigned byDefault) {
  const char *count = std::getenv("BUFSMITH_TEST_PROGRAMS");
  return count ? std::stoul(count) : byDefault;
}

TEST_F(JitAgreement, ReferenceIsRightOnBothEngines) {
  for (unsigned index : llvm::seq(getProgramCount(400))) {
    Trial trial = generate(index, Engine::Both);
    trial.variants = {getReferenceVariant()};
    Outcome outcome = run(trial).front();
    SCOPED_TRACE(index);
    EXPECT_EQ(toString(outcome.verdict).str(), "clean") << outcome.detail;
    EXPECT_EQ(outcome.loweringFault, "");
    EXPECT_TRUE(outcome.interpreted && outcome.jitted);
  }
}

TEST_F(JitAgreement, EnginesAgreeOnWhatThePassesProduce) {
  unsigned count = getProgramCount(100), compared = 0;
  for (unsigned index : llvm::seq(count)) {
    for (const Outcome &outcome : run(generate(index, Engine::Both))) {
      compared += outcome.interpreted && outcome.jitted;
      EXPECT_THAT(outcome.loweringFault,
                  testing::AnyOf("", testing::HasSubstr(
                                         "'arith.index_cast' op on a memref")))
          << "program " << index << " under " << outcome.variant.pipeline;
    }
  }
  EXPECT_GT(compared, 2 * count);
}
