// Generated programs are defined on all their inputs, and run what they hold.

#include "oracles/Externals.h"
#include "oracles/interpreter/Interpreter.h"
#include "tests/generators/Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace bufsmith;
using namespace mlir;

namespace {

class SemanticsTest : public ProgramTest {
protected:
  /// Runs `program` on each input, and fails unless all is defined and exact.
  static testing::AssertionResult run(GeneratedProgram &program,
                                      const InterpreterOptions &options = {}) {
    supplyExternals(*program.module);
    auto entry = program.module->lookupSymbol<func::FuncOp>("main");
    Interpreter interpreter(entry);
    for (auto [number, input] : llvm::enumerate(program.inputs)) {
      Call call;
      for (auto [value, type] :
           llvm::zip_equal(input, entry.getArgumentTypes()))
        call.arguments.push_back(
            {llvm::cantFail(Datum::fromAttribute(value, type))});
      Observation seen = interpreter.run(call, options);
      auto fail = [&](StringRef why) {
        return testing::AssertionFailure()
               << "input " << number << ": " << why.str() << print(program);
      };
      if (seen.fault)
        return fail(seen.fault->detail);
      if (seen.results.empty())
        return fail("there is no result");
      for (const Datum &result : seen.results)
        for (const Element &element : result.elements)
          if (!element.defined || element.tolerance != 0)
            return fail("a result is undefined or inexact: " + result.str());
    }
    return testing::AssertionSuccess();
  }
};

} // namespace

TEST_F(SemanticsTest, ProgramsAreDefined) {
  for (unsigned index = 0; index < getProgramCount(); ++index) {
    GeneratedProgram program = generate(index);
    ASSERT_TRUE(run(program)) << "program " << index;
  }
}

TEST_F(SemanticsTest, ProgramsWithEveryFeatureAreDefined) {
  GeneratorOptions options;
  for (StringRef name : getShippedFeatures())
    options.featureScales[name] = name == "memref-program" ? 2 : 4;
  for (unsigned index = 0; index < getProgramCount() / 4; ++index) {
    GeneratedProgram program = generate(index, options);
    ASSERT_TRUE(run(program)) << "program " << index;
  }
}

TEST_F(SemanticsTest, LargeProgramsAreDefined) {
  for (unsigned index = 0; index < getProgramCount() / 100; ++index) {
    GeneratedProgram program = generate(index, {.size = 2000});
    ASSERT_TRUE(run(program)) << "program " << index;
  }
}

TEST_F(SemanticsTest, EveryFeatureIsGeneratedAndEveryOpRuns) {
  llvm::StringSet<> ungenerated, unexecuted;
  for (StringRef name : getShippedFeatures()) {
    ungenerated.insert(name);
    if (context->isOperationRegistered(name))
      unexecuted.insert(name);
  }
  auto noteBlock = [&](Block *block) {
    for (Operation &op : *block)
      unexecuted.erase(op.getName().getStringRef());
  };
  // The rarest features come up about once in a thousand programs.
  constexpr unsigned maxPrograms = 20000;
  for (unsigned index = 0;
       index < maxPrograms && !(ungenerated.empty() && unexecuted.empty());
       ++index) {
    GeneratedProgram program =
        generate(index, {.forcedFeatures = {"mask-without-op"}});
    for (StringRef name : program.features)
      ungenerated.erase(name);
    ASSERT_TRUE(run(program, {.onBlock = noteBlock})) << "program " << index;
  }
  EXPECT_EQ(llvm::join(ungenerated.keys(), " "), "");
  EXPECT_EQ(llvm::join(unexecuted.keys(), " "), "");
}
