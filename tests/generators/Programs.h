// What the tests of the generator share.

#ifndef BUFSMITH_TESTS_GENERATORS_PROGRAMS_H
#define BUFSMITH_TESTS_GENERATORS_PROGRAMS_H

#include "generators/Generator.h"
#include "oracles/Dialects.h"

#include <gtest/gtest.h>

namespace bufsmith {

class ProgramTest : public testing::Test {
protected:
  static std::unique_ptr<mlir::MLIRContext> makeContext() {
    mlir::DialectRegistry registry;
    registerUpstreamDialects(registry);
    return createContext(registry);
  }

  /// How many programs the tests that sweep over many look at.
  static unsigned getProgramCount() {
    const char *count = std::getenv("BUFSMITH_TEST_PROGRAMS");
    return count ? std::stoul(count) : 2000;
  }

  /// All features but the one that a test registers.
  static std::vector<llvm::StringRef> getShippedFeatures() {
    std::vector<llvm::StringRef> names = getFeatureNames();
    llvm::erase(names, "my.duplicate");
    return names;
  }

  static unsigned countOps(mlir::ModuleOp module) {
    unsigned count = 0;
    module.getBody()->walk([&](mlir::Operation *) { ++count; });
    return count;
  }

  static std::string print(const GeneratedProgram &program) {
    std::string text;
    llvm::raw_string_ostream out(text);
    for (const GeneratedPipeline &pipeline : program.pipelines)
      out << "\n// PIPELINE: " << pipeline.passes;
    for (const auto &input : program.inputs)
      llvm::interleaveComma(input, out << "\n// INPUT: ");
    out << "\n" << *program.module;
    return text;
  }

  GeneratedProgram generate(unsigned index,
                            const GeneratorOptions &options = {}) {
    Choices choices = Choices::fromSeed(1, index);
    return generateProgram(*context, choices, options);
  }

  GeneratedProgram generate(llvm::ArrayRef<uint8_t> bytes) {
    Choices choices = Choices::fromBytes(bytes);
    return generateProgram(*context, choices);
  }

  std::unique_ptr<mlir::MLIRContext> context = makeContext();
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_GENERATORS_PROGRAMS_H
