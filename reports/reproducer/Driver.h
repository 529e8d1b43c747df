// Writes a C program that calls a finding's compiled `@main` and checks it. A
// caller in MLIR would change what the analysis decides.

#ifndef BUFSMITH_REPORTS_REPRODUCER_DRIVER_H
#define BUFSMITH_REPORTS_REPRODUCER_DRIVER_H

#include "harness/triage/Diagnosis.h"

namespace bufsmith {

struct Driver {
  std::string source;
  /// A module that defines the external functions of the case, if it has any.
  std::string externals;
  bool checksLeaks = false;
};

/// The error, which holds no text from the case, says why there can be none.
llvm::Expected<Driver> makeDriver(const Diagnosis &diagnosis);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_REPRODUCER_DRIVER_H
