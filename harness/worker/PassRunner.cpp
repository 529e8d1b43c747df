#include "harness/worker/PassRunner.h"

#include "harness/Program.h"
#include "harness/process/FreedMemory.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassRegistry.h"

using namespace bufsmith;
using namespace mlir;

Outcome bufsmith::describeDiagnostic(Verdict verdict, StringRef message,
                                     unsigned line) {
  Outcome outcome{.verdict = verdict,
                  .detail = message.empty() ? "it failed with no diagnostic"
                                            : message.str()};
  if (line)
    outcome.lines = {line};
  if (auto [quoted, rest] = message.split("' op ");
      !rest.empty() && quoted.consume_front("'"))
    outcome.faultingOp = quoted;
  return outcome;
}

/// Runs `action`. If it fails, `outcome` gets `verdict` and the first error.
static bool attempt(MLIRContext &context, Verdict verdict, Outcome &outcome,
                    function_ref<LogicalResult()> action) {
  std::string message;
  unsigned line = 0;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (message.empty() &&
        diagnostic.getSeverity() == DiagnosticSeverity::Error) {
      message = diagnostic.str();
      line = getLine(diagnostic.getLocation());
    }
  });
  if (succeeded(action()))
    return true;
  outcome = describeDiagnostic(verdict, message, line);
  return false;
}

llvm::Error PassRunner::prepare(const PassStep &step) {
  std::string text = step.str();
  if (managers[text])
    return llvm::Error::success();
  auto manager =
      std::make_unique<PassManager>(&context, ModuleOp::getOperationName());
  manager->enableVerifier(false);
  if (failed(parsePassPipeline(text, *manager, llvm::nulls())))
    return checkPipeline(text);
  managers[text] = std::move(manager);
  return llvm::Error::success();
}

bool PassRunner::run(const PassStep &step, ModuleOp module, Outcome &outcome) {
  poisonStack();
  // A manager that crashes is not put back, and `prepare` makes a new one.
  std::unique_ptr<PassManager> &home = managers[step.str()];
  std::unique_ptr<PassManager> manager = std::move(home);
  bool succeeded = attempt(context, Verdict::Refused, outcome,
                           [&] { return manager->run(module); });
  home = std::move(manager);
  return succeeded;
}

bool bufsmith::verifyOutput(ModuleOp module, Outcome &outcome) {
  return attempt(*module.getContext(), Verdict::InvalidIr, outcome,
                 [&] { return verify(module); });
}
