// Maps a kernel over scalar or shaped operands.

#include "oracles/interpreter/Elementwise.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bufsmith::interpreter {

static Element applyKernel(const Kernel &kernel, bool seesUndefined,
                           const Scalars &scalars) {
  if (uint64_t words = scalars[0].getNumWords();
      words > 1 && !scalars.machine.spend(words * words))
    return scalars.undefined();
  if (!seesUndefined)
    for (const Element &operand : scalars.operands)
      if (!operand.defined)
        return scalars.undefined();
  return kernel(scalars);
}

static void mapOverViews(Machine &m, Operation *op, const Kernel &kernel,
                         bool seesUndefined, const View &first) {
  SmallVector<Element, 3> operands(op->getNumOperands());
  for (unsigned i = 0; i < operands.size(); ++i)
    if (m.operand(i).isShaped())
      m.requireShape(m.operand(i).view().sizes, first.sizes);
  Type operandType = getElementTypeOrSelf(op->getOperand(0));
  for (OpResult result : op->getResults()) {
    unsigned number = result.getResultNumber();
    Type type = getElementTypeOrSelf(result);
    auto compute = [&](ArrayRef<int64_t> at) {
      for (unsigned i = 0; i < operands.size(); ++i) {
        const Slot &slot = m.operand(i);
        operands[i] = slot.isShaped() ? m.load(slot.view(), at) : slot.scalar();
      }
      return applyKernel(kernel, seesUndefined,
                         {m, op, operands, operandType, type, number});
    };
    View values = m.generate(type, first.sizes, compute);
    // Bufferization leaves `arith.index_cast` on memrefs, which nothing frees.
    if (auto memref = dyn_cast<BaseMemRefType>(result.getType())) {
      View memory = m.allocateAs(memref, first.sizes, Storage::Borrowed);
      m.copy(values, memory);
      values = memory;
    }
    m.give(std::move(values), number);
  }
}

static Action makeAction(Kernel kernel, bool seesUndefined) {
  return
      [kernel = std::move(kernel), seesUndefined](Machine &m, Operation *op) {
        SmallVector<Element, 3> operands;
        for (unsigned i = 0, count = op->getNumOperands(); i < count; ++i) {
          const Slot &slot = m.operand(i);
          if (slot.isShaped())
            return mapOverViews(m, op, kernel, seesUndefined, slot.view());
          operands.push_back(slot.scalar());
        }
        Type operandType = op->getOperand(0).getType();
        for (unsigned i = 0, count = op->getNumResults(); i < count; ++i)
          m.give(applyKernel(kernel, seesUndefined,
                             {m, op, operands, operandType,
                              op->getResult(i).getType(), i}),
                 i);
      };
}

Action elementwise(Kernel kernel) {
  return makeAction(std::move(kernel), /*seesUndefined=*/false);
}

/// A NaN or an infinity that the flags of `op` rule out makes its result
/// poison.
static bool breaksFastMath(Operation *op, const Element &element, Type type) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags =
      flagged ? flagged.getFastMathFlagsAttr() : nullptr;
  auto floatType = dyn_cast<FloatType>(type);
  if (!flags || flags.getValue() == arith::FastMathFlags::none || !floatType)
    return false;
  APFloat value(floatType.getFloatSemantics(), element.bits);
  return (value.isNaN() &&
          bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::nnan)) ||
         (value.isInfinity() &&
          bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::ninf));
}

Action elementwise(RealFunction function) {
  return elementwiseOnUndefined(
      [function = std::move(function)](const Scalars &s) {
        Element result = function(s.operands, s.operandType, s.resultType);
        if (breaksFastMath(s.op, result, s.resultType) ||
            llvm::any_of(s.operands, [&](const Element &operand) {
              return breaksFastMath(s.op, operand, s.operandType);
            }))
          return s.undefined();
        // Error bounds and unusual formats take longer than the arithmetic.
        constexpr uint64_t stepsPerSlowPath = 6;
        s.machine.spend(stepsPerSlowPath *
                        ((result.tolerance > 0) +
                         !isa<Float32Type, Float64Type>(s.resultType)));
        return result;
      });
}

Action elementwiseOnUndefined(Kernel kernel) {
  return makeAction(std::move(kernel), /*seesUndefined=*/true);
}

} // namespace bufsmith::interpreter
