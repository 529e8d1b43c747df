// Draws the pipelines that a program is tried under.

#ifndef BUFSMITH_GENERATORS_PIPELINES_H
#define BUFSMITH_GENERATORS_PIPELINES_H

#include "generators/Feature.h"

namespace bufsmith {

/// What an op rules out for the whole program.
struct PipelineLimits {
  bool isBufferized = false;
  /// A loop may yield a buffer that is not its own.
  bool needsLoopAllocations = false;
  /// A block other than an entry block has tensor arguments.
  bool needsFunctionBoundaries = false;
  /// The program writes to the buffer of a tensor. Only the analysis knows to
  /// copy it; folding takes it for the tensor's own.
  bool writesTensorBuffer = false;
  bool refusesDeallocation = false;
  /// An allocation is tied to its place by an op that frees it.
  bool pinsAllocations = false;
};

std::vector<GeneratedPipeline> drawPipelines(mlir::ModuleOp module,
                                             const PipelineLimits &limits,
                                             Choices &choices, Swarm &swarm);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_PIPELINES_H
