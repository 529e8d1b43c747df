// Calls, and the printing functions of MLIR's runner utilities.

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracles/Externals.h"
#include "oracles/interpreter/Semantics.h"

using namespace mlir;
using namespace bufsmith;
using namespace bufsmith::interpreter;

static void callExternal(Machine &m, func::CallOp op) {
  StringRef name = op.getCallee();
  if (op.getNumResults() > 0 ||
      !(printsItsOperand(name) || printsPunctuation(name)))
    return m.fail(Verdict::Unsupported, "calls the external function @" + name);
  for (Value operand : op.getOperands())
    m.print(m.get(operand), operand.getType());
}

static void runCall(Machine &m, func::CallOp op) {
  Region &body = m.lookUp(op.getCalleeAttr())->getRegion(0);
  if (body.empty())
    return callExternal(m, op);
  Slots values = m.take(op.getOperands());
  if (m.call(body, values))
    m.giveAll(std::move(values));
}

static const Semantics semantics[] = {runCall, {"func.return", yieldOperands}};
