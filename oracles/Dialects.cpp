#include "oracles/Dialects.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

using namespace mlir;

void bufsmith::registerUpstreamDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
}

std::unique_ptr<MLIRContext>
bufsmith::createContext(const DialectRegistry &registry) {
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  for (const char *name :
       {"affine", "arith", "bufferization", "cf", "func", "linalg", "math",
        "memref", "ml_program", "scf", "shape", "tensor", "ub", "vector"})
    context->getOrLoadDialect(name);
  return context;
}
