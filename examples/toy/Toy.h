// The toy dialect, which knows nothing of bufsmith.

#ifndef TOY_H
#define TOY_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "ToyDialect.h.inc"
#define GET_OP_CLASSES
#include "ToyOps.h.inc"

namespace toy {

/// Registers `toy-to-loops`, which lowers `toy.reverse_buffer`.
void registerPasses();

} // namespace toy

#endif // TOY_H
