// Writes `reproduce.sh`, which shows a finding with stock LLVM tools.

#ifndef BUFSMITH_REPORTS_REPRODUCER_SCRIPT_H
#define BUFSMITH_REPORTS_REPRODUCER_SCRIPT_H

#include "mlir/IR/MLIRContext.h"
#include "reports/Campaign.h"

namespace bufsmith {

struct Reproducer {
  std::string script;
  /// The script executes the compiled program.
  bool runsProgram = false;
  /// Why stock tools may not show the fault; empty when they should.
  std::string limit;
};

/// Runs no pass, so it is safe in the process that owns the campaign folder.
class ReproducerWriter {
public:
  Reproducer write(const Finding &finding);

private:
  mlir::MLIRContext &getContext();

  /// Making one costs more than a reproducer does, so all of them share it.
  std::unique_ptr<mlir::MLIRContext> context;
};

/// Whether the finding's pipeline has the pass that only bufsmith knows.
bool usesReference(const Finding &finding);

/// The shell command that runs the finding's pipeline on `caseFile`.
std::string getOptCommand(const Finding &finding,
                          llvm::StringRef caseFile = "case.mlir");

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_REPRODUCER_SCRIPT_H
