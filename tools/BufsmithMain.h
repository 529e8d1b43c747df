// The entry point of `bufsmith`, and of a build of it that knows more dialects.

#ifndef BUFSMITH_TOOLS_BUFSMITHMAIN_H
#define BUFSMITH_TOOLS_BUFSMITHMAIN_H

#include "mlir/IR/DialectRegistry.h"

namespace bufsmith {

/// Runs the command line and gives the exit status. MLIR's own dialects and
/// passes are added to what the caller has registered. `extraLowering` is a
/// pass pipeline that turns the caller's ops into upstream ones for the JIT.
int bufsmithMain(int argc, char **argv, mlir::DialectRegistry &registry,
                 llvm::StringRef extraLowering = "");

} // namespace bufsmith

#endif // BUFSMITH_TOOLS_BUFSMITHMAIN_H
