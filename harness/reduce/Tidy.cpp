// The last edits of a reduction, which help one cause to come out as one text.

#include "harness/reduce/Rules.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace bufsmith;
using namespace mlir;

static bool renameSymbols(Draft &draft) {
  ModuleOp module = *draft.copy.module;
  SmallVector<Operation *> symbols;
  for (auto symbol : module.getOps<SymbolOpInterface>()) {
    // The name of an external function says what it does.
    auto function = dyn_cast<func::FuncOp>(*symbol);
    if (!function || !function.isExternal())
      symbols.push_back(symbol);
  }
  // By way of names that nothing has, in case a final name is still taken.
  for (StringRef suffix : {".renamed", ""}) {
    unsigned functions = 0, globals = 0;
    for (Operation *symbol : symbols) {
      std::string name = symbol == draft.copy.entry ? "main"
                         : isa<func::FuncOp>(symbol)
                             ? "f" + std::to_string(functions++)
                             : "g" + std::to_string(globals++);
      auto attribute = StringAttr::get(module.getContext(), name + suffix);
      if (failed(SymbolTable::replaceAllSymbolUses(symbol, attribute, module)))
        return false;
      SymbolTable::setSymbolName(symbol, attribute);
    }
  }
  module.removeSymNameAttr();
  return true;
}

/// Buffers first, and otherwise in the order of their first use.
static bool sortArguments(Draft &draft) {
  func::FuncOp entry = draft.copy.entry;
  SetVector<Value> used;
  entry.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (llvm::is_contained(entry.getArguments(), operand))
        used.insert(operand);
  });
  SetVector<Value> order;
  for (Value value : used)
    if (isBufferLike(value.getType()))
      order.insert(value);
  order.insert_range(used);
  for (Value value : order) {
    unsigned from = cast<BlockArgument>(value).getArgNumber();
    unsigned to = entry.getNumArguments();
    if (failed(entry.insertArgument(
            to, value.getType(), entry.getArgAttrDict(from), value.getLoc())))
      return false;
    value.replaceAllUsesWith(entry.getArgument(to));
    draft.copy.input.push_back(Attribute(draft.copy.input[from]));
  }
  return true;
}

static TypedAttr makeCountingAttribute(TypedAttr like, int first) {
  auto shaped = dyn_cast<ShapedType>(like.getType());
  Type element = getElementTypeOrSelf(like);
  if (!element.isIntOrIndexOrFloat() ||
      (shaped && shaped.getNumElements() > 256))
    return like;
  if (!shaped)
    return makeCountingDatum(element, std::nullopt, first).toAttribute();
  return cast<DenseElementsAttr>(
             makeCountingDatum(element, shaped.getShape(), first).toAttribute())
      .reshape(shaped);
}

Edits bufsmith::getTidyingEdits(const Specimen &specimen) {
  Edits edits = {renameSymbols, sortArguments};
  // These go by position, since each applies to what the last one left.
  for (size_t i = 0; i < specimen.input.size(); ++i)
    for (int attempt : {2, 1, 0})
      edits.push_back([=](Draft &draft) {
        if (i >= draft.copy.input.size())
          return false;
        auto like = cast<TypedAttr>(draft.copy.input[i]);
        bool isIndex = like.getType().isIndex();
        if (attempt > 0 && !isIndex)
          return false;
        draft.copy.input[i] =
            makeCountingAttribute(like, isIndex ? attempt : 10 * i + 1);
        return !like.getType().isInteger(1);
      });
  edits.push_back([](Draft &draft) {
    int first = 51;
    draft.copy.module->walk([&](arith::ConstantOp constant) {
      Type element = getElementTypeOrSelf(constant.getType());
      if (!element.isIndex() && !element.isInteger(1))
        constant.setValueAttr(makeCountingAttribute(
            constant.getValue(), std::exchange(first, first + 10)));
    });
    return true;
  });
  return edits;
}
