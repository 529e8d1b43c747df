#include "harness/Version.h"

#include "llvm/Config/llvm-config.h"

llvm::StringRef bufsmith::getVersion() { return BUFSMITH_VERSION; }

llvm::StringRef bufsmith::getMlirVersion() { return LLVM_VERSION_STRING; }
