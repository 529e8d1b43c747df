#include "harness/Variants.h"

#include "harness/Pipeline.h"
#include "oracles/Reference.h"

using namespace bufsmith;
using namespace mlir;

Variant bufsmith::getReferenceVariant() {
  return {referencePass.str(), /*leaksAllowed=*/true};
}

bool bufsmith::isReference(const Variant &variant) {
  return StringRef(variant.pipeline).ends_with(referencePass);
}

std::vector<std::string> bufsmith::varyAnalysis(StringRef pipeline,
                                                unsigned firstSeed,
                                                unsigned seedCount) {
  std::vector<std::string> pipelines = {pipeline.str()};
  std::optional<PassSteps> steps =
      llvm::expectedToOptional(splitPipeline(pipeline));
  if (!steps || !findPass(*steps, bufferizePass))
    return pipelines;

  auto add = [&](StringRef heuristic, StringRef seed) {
    for (PassStep &step : *steps) {
      if (step.name != bufferizePass)
        continue;
      step.set("analysis-heuristic", heuristic);
      step.set("analysis-fuzzer-seed", seed);
    }
    if (std::string varied = joinPipeline(*steps); varied != pipeline)
      pipelines.push_back(varied);
  };
  if (llvm::any_of(findPass(*steps, bufferizePass)->options,
                   [](StringRef option) {
                     return option.starts_with("analysis-heuristic");
                   }))
    add("", "");
  add("top-down", "");
  add("bottom-up-from-terminators", "");
  for (unsigned i = 0; i < seedCount; ++i)
    add("fuzzer", std::to_string(firstSeed + i));
  return pipelines;
}

std::vector<Variant> bufsmith::getBuiltinVariants(ModuleOp module) {
  bool hasTensors = false, hasElementwise = false;
  module.walk([&](Operation *op) {
    auto isTensor = llvm::IsaPred<TensorType>;
    bool usesTensor = llvm::any_of(op->getOperandTypes(), isTensor);
    hasTensors |= usesTensor || llvm::any_of(op->getResultTypes(), isTensor);
    hasElementwise |= usesTensor && OpTrait::hasElementwiseMappableTraits(op) &&
                      isTensor(op->getOperand(0).getType());
  });

  std::string deallocate = "buffer-deallocation-pipeline";
  std::string dynamically = deallocate + "{private-function-dynamic-ownership}";
  if (!hasTensors)
    return {{deallocate}, {dynamically}};

  std::string start = hasElementwise ? "convert-elementwise-to-linalg," : "";
  start += "one-shot-bufferize{bufferize-function-boundaries "
           "allow-return-allocs-from-loops";
  std::vector<Variant> variants;
  for (const std::string &bufferize : varyAnalysis(start + "}", 1, 4)) {
    variants.push_back({bufferize + "," + deallocate});
    variants.push_back({bufferize + "," + dynamically});
    // The clones that deallocation adds can hide a fault of the analysis.
    variants.push_back({bufferize, /*leaksAllowed=*/true});
  }
  variants.push_back(
      {start + " function-boundary-type-conversion=identity-layout-map}," +
       deallocate});
  return variants;
}
