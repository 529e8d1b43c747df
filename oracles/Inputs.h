// Makes up inputs for an entry that comes without any.

#ifndef BUFSMITH_ORACLES_INPUTS_H
#define BUFSMITH_ORACLES_INPUTS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "oracles/Datum.h"

namespace bufsmith {

/// Searches, repeatably, for a few inputs that keep `entry` defined and that
/// between them take both sides of its branches. Where no input keeps it
/// defined, or the interpreter cannot run it, gives one plausible input, whose
/// run shows why. An input on which it misuses a buffer comes last, if one is
/// met. Fails only on an argument for which no value can be made.
llvm::Expected<std::vector<Input>> makeUpInputs(mlir::func::FuncOp entry);

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_INPUTS_H
