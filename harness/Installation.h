// Finds the parts of bufsmith. A build folder is laid out like an installation.

#ifndef BUFSMITH_HARNESS_INSTALLATION_H
#define BUFSMITH_HARNESS_INSTALLATION_H

#include "llvm/ADT/Twine.h"

#include <string>

namespace bufsmith {

/// Where `part`, such as "bin/bufsmith-executor", lies or ought to.
std::string getInstalledPath(const llvm::Twine &part);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_INSTALLATION_H
