// MLIR that is compiled apart from a case and linked between it and the driver.

#ifndef BUFSMITH_REPORTS_REPRODUCER_GLUE_H
#define BUFSMITH_REPORTS_REPRODUCER_GLUE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <string>

namespace bufsmith {

/// The function that the driver calls. C and LLVM pass vectors differently, so
/// an entry with vectors gets an adapter that has memrefs in their place.
llvm::StringRef getDriverCallee(mlir::func::FuncOp entry);

/// A module with that adapter, and with bodies for the external functions
/// beside `entry`; empty if neither is needed.
std::string makeGlue(mlir::func::FuncOp entry);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_REPRODUCER_GLUE_H
