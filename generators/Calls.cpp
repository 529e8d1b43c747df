#include "generators/Calls.h"

#include "generators/Passing.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace bufsmith;
using namespace mlir;
using bufferization::BufferizationDialect;

static const Passing returnPassing(
    "return",
    {.twice = 0.07, .constant = 0.07, .view = 0.5, .cast = 0.08, .outer = 1},
    /*mayCopy=*/true);
static const Feature readOnlyArgument("read-only-argument", {0.25, 0.5});
static const Feature resultAttribute("result-attribute", {0.02, 0.7});
static const Feature fixedLayout("fixed-layout-argument", {0.1, 0.5});
static const Feature rowLayout("unit-stride-argument", {0.015, 0.5});

/// Any offset and strides, but for an innermost stride of one.
static Attribute getRowLayout(MLIRContext *context, unsigned rank) {
  SmallVector<int64_t> strides(rank, ShapedType::kDynamic);
  strides.back() = 1;
  return StridedLayoutAttr::get(context, ShapedType::kDynamic, strides);
}

static void annotateArguments(ProgramBuilder &b, Function &function) {
  for (auto [number, parameter] : llvm::enumerate(function.parameters)) {
    if (!parameter.form.isTensor())
      continue;
    if (b.swarm.takes(readOnlyArgument))
      function.op.setArgAttr(number, BufferizationDialect::kWritableAttrName,
                             b.getBoolAttr(false));
    unsigned rank = parameter.form.getRank();
    Attribute layout;
    if (b.swarm.takes(fixedLayout))
      layout = AffineMapAttr::get(b.getMultiDimIdentityMap(rank));
    else if (!function.isEntry && rank > 0 && b.swarm.takes(rowLayout))
      layout = getRowLayout(b.getContext(), rank);
    if (layout)
      function.op.setArgAttr(
          number, BufferizationDialect::kBufferLayoutAttrName, layout);
  }
}

Function &bufsmith::buildFunction(ProgramBuilder &b, StringRef name,
                                  function_ref<void(Function &)> buildBody) {
  Function &function = b.functions.emplace_back();
  function.op =
      func::FuncOp::create(b.getLoc(), name, b.getFunctionType({}, {}));
  Block *entry = function.op.addEntryBlock();
  {
    Scope scope(b, entry, {.canBranch = true, .function = &function});
    buildBody(function);
  }
  function.op.setType(b.getFunctionType(entry->getArgumentTypes(),
                                        getTypes(*function.results)));
  // Parameters that came after the recursive call are handed through.
  if (func::CallOp call = function.selfCall)
    call.getOperandsMutable().append(
        ValueRange(entry->getArguments().drop_front(call.getNumOperands())));
  annotateArguments(b, function);
  if (!function.isEntry && b.swarm.takes(resultAttribute))
    function.op.setResultAttr(0, "bufsmith.note", b.getUnitAttr());
  function.isFinished = true;
  b.module.push_back(function.op);
  return function;
}

void bufsmith::buildReturn(ProgramBuilder &b) {
  Function &function = b.getFunction();
  auto canReturn = [&](const Fact &fact) {
    if (fact.form.isTensor() || fact.origin == Origin::Computed)
      return true;
    // Deallocation may return a copy, which a later write would tell apart.
    return fact.form.isFrozen && !function.mayBeOnStack(fact);
  };
  if (function.results) {
    func::ReturnOp::create(b,
                           returnPassing.pass(b, *function.results, canReturn));
    return;
  }
  Bundle bundle = returnPassing.chooseResults(b, 2, canReturn);
  function.results = bundle.forms;
  func::ReturnOp::create(b, bundle.values);
}
