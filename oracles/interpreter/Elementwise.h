// Turns a function of scalars into the action of an op that also applies,
// element by element, to tensors and vectors.

#ifndef BUFSMITH_ORACLES_INTERPRETER_ELEMENTWISE_H
#define BUFSMITH_ORACLES_INTERPRETER_ELEMENTWISE_H

#include "oracles/interpreter/Reals.h"
#include "oracles/interpreter/Semantics.h"

namespace bufsmith::interpreter {

/// The operands from which one element of one result is computed.
struct Scalars {
  Machine &machine;
  mlir::Operation *op;
  llvm::ArrayRef<Element> operands;
  /// The element types of the first operand and of the result.
  mlir::Type operandType;
  mlir::Type resultType;
  unsigned resultNumber;

  const llvm::APInt &operator[](unsigned number) const {
    return operands[number].bits;
  }
  double real(unsigned number) const {
    return decodeReal(operands[number], operandType);
  }
  Element undefined() const { return makeUndefined(resultType); }
};

using Kernel = std::function<Element(const Scalars &)>;

/// The result is undefined wherever an operand is.
Action elementwise(Kernel kernel);
Action elementwise(RealFunction function);
/// `kernel` sees undefined operands too.
Action elementwiseOnUndefined(Kernel kernel);

} // namespace bufsmith::interpreter

#endif // BUFSMITH_ORACLES_INTERPRETER_ELEMENTWISE_H
