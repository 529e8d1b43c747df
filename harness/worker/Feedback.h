// Notes what the passes did to a program. Distribution builds of MLIR have no
// coverage counters, so this is what guides a campaign.

#ifndef BUFSMITH_HARNESS_WORKER_FEEDBACK_H
#define BUFSMITH_HARNESS_WORKER_FEEDBACK_H

#include "harness/Pipeline.h"
#include "mlir/IR/BuiltinOps.h"

namespace bufsmith {

class Feedback {
public:
  void beforePass(const PassStep &step, mlir::ModuleOp module);
  /// `module` must verify.
  void afterPass(const PassStep &step, mlir::ModuleOp module);

  /// At run time, `op` has branched on an `i1` that was `taken`.
  void noteChoice(mlir::Operation *op, bool taken);

  /// Each thing that was seen, once, as a hash that is the same in every run.
  std::vector<unsigned> take();

private:
  /// An op of the tensor program, found again later by its line.
  struct Site {
    llvm::StringRef name, parent;
    llvm::SmallVector<llvm::StringRef, 2> producers, readers;
  };

  void note(std::initializer_list<llvm::StringRef> words);
  void noteDecisions(mlir::ModuleOp module);
  void noteDeallocations(mlir::ModuleOp module);

  llvm::DenseMap<unsigned, Site> sites;
  llvm::DenseMap<mlir::OperationName, int> opCounts;
  std::array<llvm::DenseSet<mlir::Operation *>, 2> choices;
  std::vector<unsigned> seen;
};

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_FEEDBACK_H
