// The pipelines that a case is judged under when it names none.

#ifndef BUFSMITH_HARNESS_VARIANTS_H
#define BUFSMITH_HARNESS_VARIANTS_H

#include "harness/Outcome.h"
#include "mlir/IR/BuiltinOps.h"

namespace bufsmith {

/// The built-in variants that suit `module`. The first is MLIR's default.
std::vector<Variant> getBuiltinVariants(mlir::ModuleOp module);

Variant getReferenceVariant();
bool isReference(const Variant &variant);

/// `pipeline` as it is, and then with each other heuristic and with the
/// analysis seeds from `firstSeed` on in its `one-shot-bufferize`.
std::vector<std::string> varyAnalysis(llvm::StringRef pipeline,
                                      unsigned firstSeed, unsigned seedCount);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_VARIANTS_H
