// Pass pipelines as lists of single passes, which can be run, blamed and
// dropped one at a time.

#ifndef BUFSMITH_HARNESS_PIPELINE_H
#define BUFSMITH_HARNESS_PIPELINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace bufsmith {

constexpr llvm::StringLiteral bufferizePass = "one-shot-bufferize";
constexpr llvm::StringLiteral ownershipPass =
    "ownership-based-buffer-deallocation";

struct PassStep {
  /// The ops that it is nested under, outermost first, such as "func.func".
  std::vector<std::string> anchors;
  std::string name;
  /// Each as written: "name" or "name=value".
  std::vector<std::string> options;

  /// Whether the boolean option `option` is on.
  bool enables(llvm::StringRef option) const;
  /// Replaces what `options` says of `option`; an empty value removes it.
  void set(llvm::StringRef option, llvm::StringRef value);

  std::string str() const;
  bool operator==(const PassStep &) const = default;
};

using PassSteps = std::vector<PassStep>;

/// Splits `pipeline` as it is written. Checks its syntax, not its names.
llvm::Expected<PassSteps> splitPipeline(llvm::StringRef pipeline);

/// As `splitPipeline`, but a registered pipeline such as
/// `buffer-deallocation-pipeline` becomes the passes that it stands for.
llvm::Expected<PassSteps> expandPipeline(llvm::StringRef pipeline);

std::string joinPipeline(llvm::ArrayRef<PassStep> steps);

/// Fails with MLIR's own message unless the linked MLIR can run `pipeline`.
llvm::Error checkPipeline(llvm::StringRef pipeline);

/// The first step that by its name is meant to free buffers, or null.
const PassStep *findDeallocation(llvm::ArrayRef<PassStep> steps);

/// Whether `step` is one of MLIR's passes for bufferization and its clean-ups.
bool isStockPass(const PassStep &step);

/// The first step that runs the pass `name`, or null.
const PassStep *findPass(llvm::ArrayRef<PassStep> steps, llvm::StringRef name);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_PIPELINE_H
