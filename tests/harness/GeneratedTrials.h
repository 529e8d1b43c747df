// Judges generated programs.

#ifndef BUFSMITH_TESTS_HARNESS_GENERATEDTRIALS_H
#define BUFSMITH_TESTS_HARNESS_GENERATEDTRIALS_H

#include "generators/Generator.h"
#include "harness/Judge.h"
#include "harness/Program.h"
#include "mlir/InitAllPasses.h"
#include "oracles/Dialects.h"
#include "oracles/Reference.h"

#include <gmock/gmock.h>

namespace bufsmith {

class GeneratedTrials : public testing::Test {
protected:
  GeneratedTrials() {
    mlir::registerAllPasses();
    registerReferencePass();
    registerUpstreamDialects(registry);
    judge.emplace(JudgeOptions{.registry = &registry});
  }

  /// The program at `index` of a fixed series, with its own pipelines.
  Trial generate(unsigned index, Engine engine) {
    Choices choices = Choices::fromSeed(1, index);
    GeneratedProgram program = generateProgram(judge->getContext(), choices);
    Trial trial{.engine = engine, .impatient = true};
    trial.program.ir = printProgram(*program.module);
    for (llvm::ArrayRef<mlir::Attribute> input : program.inputs)
      if (!input.empty())
        trial.program.inputs.push_back(printInput(input));
    for (GeneratedPipeline &pipeline : program.pipelines)
      trial.variants.push_back({pipeline.passes, !pipeline.deallocates});
    return trial;
  }

  std::vector<Outcome> run(const Trial &trial) {
    Outcomes outcomes = judge->run(trial);
    if (outcomes)
      return std::move(*outcomes);
    ADD_FAILURE() << toString(outcomes.takeError());
    return std::vector<Outcome>(trial.variants.size());
  }

  mlir::DialectRegistry registry;
  std::optional<Judge> judge;
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_HARNESS_GENERATEDTRIALS_H
