// Turns a stream of choices into a program that is valid, terminates and is
// well defined, with its inputs and the pipelines to try it under.

#ifndef BUFSMITH_GENERATORS_GENERATOR_H
#define BUFSMITH_GENERATORS_GENERATOR_H

#include "generators/Choices.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace bufsmith {

struct GeneratorOptions {
  /// About how many ops a program has. Zero lets each program draw its own.
  unsigned size = 0;
  /// Scales how often the named feature is used. Zero switches it off.
  llvm::StringMap<double> featureScales;
  /// Features that every program may use, whatever subset it draws.
  std::vector<std::string> forcedFeatures;
};

struct GeneratedPipeline {
  /// What goes inside `builtin.module(...)`.
  std::string passes;
  /// False when the pipeline does not promise to free what it allocates.
  bool deallocates = true;
};

struct GeneratedProgram {
  /// Its entry is `@main`.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The arguments of `@main`, for each run.
  std::vector<llvm::SmallVector<mlir::Attribute>> inputs;
  /// Valid pipelines for this program. Many begin with the same passes.
  std::vector<GeneratedPipeline> pipelines;
  /// The features that the program and its pipelines use, each once.
  std::vector<llvm::StringRef> features;
};

GeneratedProgram generateProgram(mlir::MLIRContext &context, Choices &choices,
                                 const GeneratorOptions &options = {});

/// The name of every op, role and pipeline feature, sorted. A feature that
/// stands for an op has that op's name.
std::vector<llvm::StringRef> getFeatureNames();

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_GENERATOR_H
