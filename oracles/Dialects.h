// The dialects and passes that cases may use.

#ifndef BUFSMITH_ORACLES_DIALECTS_H
#define BUFSMITH_ORACLES_DIALECTS_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace bufsmith {

/// Adds all of MLIR's dialects and extensions.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

/// A single-threaded context in which the dialects of generated programs are
/// loaded, and those of `registry` can be.
std::unique_ptr<mlir::MLIRContext>
createContext(const mlir::DialectRegistry &registry);

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_DIALECTS_H
