// A pipeline is a head, which bufferizes, and a tail. Several tails follow each
// head, since the judge runs a shared head once.

#include "generators/Pipelines.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufsmith;
using namespace mlir;

static const Feature canonicalizeFirst("canonicalize-first", {0.5, 0.35});
static const Feature cseFirst("cse-first", {0.4, 0.3});
static const Feature eliminateEmpty("eliminate-empty-tensors", {0.35, 0.4});
static const Feature emptyToAlloc("empty-tensor-to-alloc-tensor", {0.2, 0.3});

static const Feature fuzzerOrder("analysis-heuristic-fuzzer", {1, 0.55});
static const Feature otherOrder("analysis-heuristic-other", {1, 0.7});
static const Feature copyBeforeWrite("copy-before-write", {0.15, 0.4});
static const Feature skipAnalysis("no-analysis-func-filter", {0.1, 0.4});
static const Feature unanalysedCalls("calls-without-analysis", {0.1, 1});
static const Feature identityLayout("identity-layout-map", {0.75, 0.35});
static const Feature dynamicLayout("fully-dynamic-layout-map", {0.4, 0.3});
static const Feature unknownLayout("unknown-type-conversion", {0.2, 0.5});
static const Feature noBoundaries("no-function-boundaries", {0.15, 0.35});
static const Feature noLoopAllocations("no-allocs-from-loops", {1, 0.5});

static const Feature hoisting("buffer-hoisting", {0.3, 0.4});
static const Feature loopHoisting("buffer-loop-hoisting", {0.3, 0.4});
static const Feature dropResults("drop-equivalent-buffer-results", {0.3, 0.4});
static const Feature outParams("buffer-results-to-out-params", {0.6, 0.8});
static const Feature hoistOutParams("hoist-static-allocs", {0.8, 0.6});
static const Feature hoistDynamicOutParams("hoist-dynamic-allocs", {0.4, 0.4});
static const Feature publicOutParams("modify-public-functions", {0.1, 0.5});
static const Feature promotion("promote-buffers-to-stack", {0.25, 0.4});
static const Feature canonicalizeBuffers("canonicalize-buffers", {0.3, 0.3});
static const Feature noDeallocation("no-deallocation", {1, 2});
static const Feature dynamicOwnership("private-function-dynamic-ownership",
                                      {0.9, 0.5});
static const Feature singlePasses("deallocation-passes", {0.7, 0.4});
static const Feature liveness("optimize-allocation-liveness", {0.25, 0.4});

namespace {

/// Passes, or the options of a pass.
using Words = SmallVector<std::string>;

struct Head {
  Words passes;
  bool hasBoundaries = true;
  /// Results get the layouts of the buffers that are returned.
  bool infersLayouts = true;
};

class PipelineDrawer {
public:
  PipelineDrawer(ModuleOp module, const PipelineLimits &limits,
                 Choices &choices, Swarm &swarm)
      : module(module), limits(limits), choices(choices), swarm(swarm) {}

  std::vector<GeneratedPipeline> draw();

private:
  Head getDefaultHead();
  Head drawHead();
  void drawAnalysis(const Head &head, Words &options);
  void drawBufferPasses(const Head &head, Words &passes);
  void drawDeallocation(Words &passes);
  void addTail(const Head &head);
  void addBare(const Head &head);
  void add(const Words &passes, bool deallocates);
  void drawOutParams(const Head &head, Words &passes);

  ModuleOp module;
  const PipelineLimits &limits;
  Choices &choices;
  Swarm &swarm;
  std::vector<GeneratedPipeline> pipelines;
};

} // namespace

static std::string withOptions(StringRef pass, const Words &options) {
  if (options.empty())
    return pass.str();
  return (pass + "{" + llvm::join(options, " ") + "}").str();
}

static std::string onFunctions(StringRef pass) {
  return ("func.func(" + pass + ")").str();
}

template <typename Op>
static bool contains(Operation *op) {
  return op->walk([](Op) { return WalkResult::interrupt(); }).wasInterrupted();
}

Head PipelineDrawer::getDefaultHead() {
  if (limits.isBufferized)
    return {.infersLayouts = false};
  Words options = {"bufferize-function-boundaries"};
  if (limits.needsLoopAllocations)
    options.emplace_back("allow-return-allocs-from-loops");
  return {{withOptions("one-shot-bufferize", options)}};
}

void PipelineDrawer::drawAnalysis(const Head &head, Words &options) {
  auto takesWithoutAnalysis = [&](const Feature &feature, Operation *op) {
    if (limits.writesTensorBuffer || !swarm.allows(feature))
      return false;
    if (contains<func::CallOp>(op) && !swarm.takes(unanalysedCalls))
      return false;
    return swarm.takes(feature);
  };
  if (takesWithoutAnalysis(copyBeforeWrite, module)) {
    options.emplace_back("copy-before-write");
    return;
  }
  func::FuncOp function =
      choices.among(llvm::to_vector(module.getOps<func::FuncOp>()));
  if (head.hasBoundaries && !function.isExternal() &&
      takesWithoutAnalysis(skipAnalysis, function))
    options.push_back(("no-analysis-func-filter=" + function.getName()).str());

  if (swarm.takes(fuzzerOrder))
    options.push_back("analysis-heuristic=fuzzer analysis-fuzzer-seed=" +
                      std::to_string(choices.between(1, 9999)));
  else if (swarm.takes(otherOrder))
    options.emplace_back(
        choices.among({"analysis-heuristic=top-down",
                       "analysis-heuristic=bottom-up-from-terminators"}));
}

Head PipelineDrawer::drawHead() {
  Head head;
  if (!limits.writesTensorBuffer && swarm.takes(canonicalizeFirst))
    head.passes.emplace_back("canonicalize");
  if (!limits.writesTensorBuffer && swarm.takes(cseFirst))
    head.passes.emplace_back("cse");
  if (limits.isBufferized) {
    head.infersLayouts = false;
    return head;
  }
  if (swarm.takes(eliminateEmpty))
    head.passes.emplace_back("eliminate-empty-tensors");
  // It folds too, as every pass does that applies patterns greedily.
  if (!limits.writesTensorBuffer && swarm.takes(emptyToAlloc))
    head.passes.emplace_back("empty-tensor-to-alloc-tensor");

  Words options;
  if (!limits.needsFunctionBoundaries && swarm.takes(noBoundaries)) {
    head.hasBoundaries = false;
    if (swarm.takes(unknownLayout))
      options.emplace_back("unknown-type-conversion=identity-layout-map");
  } else {
    options.emplace_back("bufferize-function-boundaries");
    head.infersLayouts = false;
    if (swarm.takes(identityLayout))
      options.emplace_back(
          "function-boundary-type-conversion=identity-layout-map");
    else if (swarm.takes(dynamicLayout))
      options.emplace_back(
          "function-boundary-type-conversion=fully-dynamic-layout-map");
    else
      head.infersLayouts = true;
  }
  if (limits.needsLoopAllocations || !swarm.takes(noLoopAllocations))
    options.emplace_back("allow-return-allocs-from-loops");
  drawAnalysis(head, options);
  head.passes.push_back(withOptions("one-shot-bufferize", options));
  return head;
}

void PipelineDrawer::drawOutParams(const Head &head, Words &passes) {
  bool includingPublic = choices.chance(swarm.getRate(publicOutParams));
  bool hasWork = false, hasDynamicResult = false;
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    if (function.isPublic() && !includingPublic)
      continue;
    for (auto type : llvm::make_filter_range(function.getResultTypes(),
                                             llvm::IsaPred<ShapedType>)) {
      // The runtime's externals have fixed signatures, and the pass refuses
      // the layout of a slice.
      if (function.isExternal() ||
          isa<UnrankedTensorType, UnrankedMemRefType>(type) ||
          (head.infersLayouts && contains<tensor::ExtractSliceOp>(function)))
        return;
      hasWork = true;
      hasDynamicResult |= !cast<ShapedType>(type).hasStaticShape();
    }
  }
  if (!hasWork || !swarm.allows(outParams) ||
      (hasDynamicResult && !swarm.takes(hoistDynamicOutParams)) ||
      !swarm.takes(outParams))
    return;
  Words options;
  if (swarm.takes(hoistOutParams))
    options.emplace_back("hoist-static-allocs");
  if (hasDynamicResult)
    options.emplace_back("hoist-dynamic-allocs");
  if (includingPublic) {
    swarm.noteUse(publicOutParams);
    options.emplace_back("modify-public-functions");
  }
  passes.push_back(withOptions("buffer-results-to-out-params", options));
}

void PipelineDrawer::drawBufferPasses(const Head &head, Words &passes) {
  if (swarm.takes(canonicalizeBuffers))
    passes.emplace_back("canonicalize");
  if (!limits.pinsAllocations && swarm.takes(hoisting))
    passes.push_back(onFunctions("buffer-hoisting"));
  if (!limits.pinsAllocations && swarm.takes(loopHoisting))
    passes.push_back(onFunctions("buffer-loop-hoisting"));
  if (swarm.takes(dropResults))
    passes.emplace_back("drop-equivalent-buffer-results");
  drawOutParams(head, passes);
  if (!limits.pinsAllocations && swarm.takes(promotion))
    passes.push_back(onFunctions("promote-buffers-to-stack"));
}

void PipelineDrawer::drawDeallocation(Words &passes) {
  Words options;
  bool hasPrivateFunction =
      llvm::any_of(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
        return function.isPrivate() && !function.isExternal();
      });
  if (hasPrivateFunction && swarm.takes(dynamicOwnership))
    options.emplace_back("private-function-dynamic-ownership");
  if (swarm.takes(singlePasses)) {
    if (limits.pinsAllocations)
      passes.emplace_back("expand-realloc{emit-deallocs=false}");
    passes.push_back(
        withOptions("ownership-based-buffer-deallocation", options));
    for (const char *pass :
         {"canonicalize", "buffer-deallocation-simplification"})
      if (choices.chance(0.5))
        passes.emplace_back(pass);
    passes.emplace_back("bufferization-lower-deallocations");
  } else {
    passes.push_back(withOptions("buffer-deallocation-pipeline", options));
  }
  if (swarm.takes(liveness))
    passes.push_back(onFunctions("optimize-allocation-liveness"));
}

void PipelineDrawer::add(const Words &passes, bool deallocates) {
  std::string text = llvm::join(passes, ",");
  auto isSame = [&](const GeneratedPipeline &other) {
    return other.passes == text;
  };
  if (!text.empty() && llvm::none_of(pipelines, isSame))
    pipelines.push_back({std::move(text), deallocates});
}

/// Deallocation clones buffers, which hides bugs of the passes before it.
void PipelineDrawer::addBare(const Head &head) {
  if (!head.passes.empty() && swarm.takes(noDeallocation))
    add(head.passes, /*deallocates=*/false);
}

void PipelineDrawer::addTail(const Head &head) {
  // The passes on buffers do not see a buffer escape as a tensor.
  if (!head.hasBoundaries)
    return add(head.passes, /*deallocates=*/false);
  Words passes = head.passes;
  drawBufferPasses(head, passes);
  bool isBare = passes.size() == head.passes.size();
  bool deallocates =
      !limits.refusesDeallocation && (isBare || choices.chance(0.6));
  if (deallocates)
    drawDeallocation(passes);
  add(passes, deallocates);
}

std::vector<GeneratedPipeline> PipelineDrawer::draw() {
  Head head = getDefaultHead();
  Words passes = head.passes;
  if (!limits.refusesDeallocation)
    passes.emplace_back("buffer-deallocation-pipeline");
  else if (limits.isBufferized)
    passes.emplace_back("canonicalize");
  add(passes, !limits.refusesDeallocation);
  addBare(head);
  addTail(head);

  constexpr unsigned numDrawnHeads = 4;
  for (unsigned i = 0; i < numDrawnHeads; ++i) {
    head = drawHead();
    addBare(head);
    if (limits.isBufferized || !swarm.allows(noDeallocation) ||
        choices.chance(0.8))
      addTail(head);
  }
  return std::move(pipelines);
}

std::vector<GeneratedPipeline>
bufsmith::drawPipelines(ModuleOp module, const PipelineLimits &limits,
                        Choices &choices, Swarm &swarm) {
  return PipelineDrawer(module, limits, choices, swarm).draw();
}
