// The versions of bufsmith and of the MLIR that it links.

#ifndef BUFSMITH_HARNESS_VERSION_H
#define BUFSMITH_HARNESS_VERSION_H

#include "llvm/ADT/StringRef.h"

namespace bufsmith {

llvm::StringRef getVersion();
llvm::StringRef getMlirVersion();

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_VERSION_H
