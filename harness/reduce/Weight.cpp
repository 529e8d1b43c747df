#include "harness/reduce/Weight.h"

#include "harness/reduce/Rules.h"
#include "harness/triage/Cause.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace bufsmith;
using namespace mlir;

static uint64_t weighType(Type type) {
  Type element = getElementTypeOrSelf(type);
  uint64_t weight =
      element.isIndex() || element.isInteger(32) || element.isInteger(1) ? 0
                                                                         : 1;
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return weight;
  if (!shaped.hasRank())
    return weight + 12;
  weight += 1 + std::abs(shaped.getRank() - 1);
  for (int64_t size : shaped.getShape())
    weight += ShapedType::isDynamic(size)
                  ? 3
                  : (size != 2) + (size > largestSmallSize);
  auto memref = dyn_cast<MemRefType>(type);
  return weight + (memref && !memref.getLayout().isIdentity());
}

uint64_t bufsmith::weigh(ModuleOp module) {
  uint64_t weight = 0;
  module.getBody()->walk([&](Operation *op) {
    weight += op->hasTrait<OpTrait::ConstantLike>() && isPlainOp(op) ? 30
              : isa<linalg::FillOp>(op)                              ? 80
              : isPlainOp(op)                                        ? 40
              : isa<cf::BranchOp>(op)          ? tellingWeight * 2 / 3
              : isa<scf::IfOp, scf::ForOp>(op) ? tellingWeight
              : isa<linalg::GenericOp>(op)     ? 2 * tellingWeight - 1
                                               : 2 * tellingWeight;
    weight += llvm::range_size(op->getDiscardableAttrs()) + getFlags(op).size();
    for (Type type : op->getResultTypes())
      weight += 4 + weighType(type);
    // The further from its source a value is used, the more it hangs on.
    for (Value operand : op->getOperands()) {
      Operation *definition = operand.getDefiningOp();
      Operation *owner = operand.getParentRegion()->getParentOp();
      weight += definition ? (isPlainOp(definition) ? 1 : 14)
                           : (isa<func::FuncOp>(owner) ? 1 : 14);
    }
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Type type : block.getArgumentTypes())
          weight += 4 + weighType(type);
    if (auto function = dyn_cast<func::FuncOp>(op))
      for (unsigned i = 0; i < function.getNumArguments(); ++i)
        weight += function_interface_impl::getArgAttrs(function, i).size();
  });
  return weight;
}
