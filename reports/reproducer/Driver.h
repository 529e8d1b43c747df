// Writes a C program that calls a finding's compiled `@main` and checks it. A
// caller in MLIR would change what the analysis decides.

#ifndef BUFSMITH_REPORTS_REPRODUCER_DRIVER_H
#define BUFSMITH_REPORTS_REPRODUCER_DRIVER_H

#include "harness/triage/Diagnosis.h"
#include "mlir/IR/MLIRContext.h"

namespace bufsmith {

struct Driver {
  std::string source;
  /// A module to link with it, if it needs one.
  std::string glue;
  bool checksLeaks = false;
};

/// The error, which holds no text from the case, says why there can be none.
llvm::Expected<Driver> makeDriver(const Diagnosis &diagnosis,
                                  mlir::MLIRContext &context);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_REPRODUCER_DRIVER_H
