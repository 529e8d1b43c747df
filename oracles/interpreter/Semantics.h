// The registry of what ops do. To teach the interpreter an op, in this library
// or in a dialect plugin, define a `Semantics` at namespace scope:
//
//   static void runTwice(Machine &m, toy::TwiceOp op) {
//     m.give(makeIndex(2 * m.index(op.getInput())));
//   }
//   static const Semantics semantics[] = {runTwice};

#ifndef BUFSMITH_ORACLES_INTERPRETER_SEMANTICS_H
#define BUFSMITH_ORACLES_INTERPRETER_SEMANTICS_H

#include "oracles/interpreter/Machine.h"

namespace bufsmith::interpreter {

/// Registers an action for the rest of the process.
struct Semantics {
  Semantics(llvm::StringRef opName, Action action);

  template <typename OpT>
  Semantics(void (*run)(Machine &, OpT))
      : Semantics(OpT::getOperationName(),
                  [run](Machine &m, mlir::Operation *op) { run(m, OpT(op)); }) {
  }

  /// For ops that have no action under their own name, such as all those that
  /// implement an interface.
  Semantics(bool (*appliesTo)(mlir::Operation *), Action action);
};

/// Null for an op that nothing has registered.
const Action *findAction(mlir::Operation *op);

/// Makes what `region` yields the results of the op in hand.
void runRegion(Machine &m, mlir::Region &region);

/// The action of a terminator that hands its operands to the enclosing op.
void yieldOperands(Machine &m, mlir::Operation *op);
/// The action of an op whose results are its operands. Like every result, they
/// must conform to their types, so this serves for casts.
void forwardOperands(Machine &m, mlir::Operation *op);
/// The action of an op whose results are what its only region yields.
void runOnlyRegion(Machine &m, mlir::Operation *op);
void doNothing(Machine &m, mlir::Operation *op);

} // namespace bufsmith::interpreter

#endif // BUFSMITH_ORACLES_INTERPRETER_SEMANTICS_H
