// Generates programs, judges them, and counts what came of it.

#ifndef BUFSMITH_FUZZ_EXPLORER_H
#define BUFSMITH_FUZZ_EXPLORER_H

#include "generators/Generator.h"
#include "harness/Judge.h"
#include "reports/Campaign.h"
#include "llvm/ADT/StringSet.h"

namespace bufsmith {

/// A generated program, ready to be judged.
struct Subject {
  OwnedModule module;
  /// Its live program is `module`.
  Trial trial;
  unsigned ops = 0;
  std::vector<llvm::StringRef> features;
};

/// A way in which a program failed. Variants that seem to fail alike are one.
struct Hit {
  Case program;
  Outcome outcome;
  unsigned ops = 0;
  std::vector<llvm::StringRef> features;
};

/// Generates program number `index`. Its variants are the generator's, or those
/// of the pipeline in `options`, and last the reference.
Subject generateSubject(mlir::MLIRContext &context, Choices &choices,
                        const GeneratorOptions &generator,
                        const JudgeOptions &options, uint64_t index);

/// Adds the outcomes of `subject` to `tally`, and gives its hits.
std::vector<Hit> recordOutcomes(const Subject &subject, Outcomes &outcomes,
                                Tally &tally);

/// Scales down each feature whose programs fail far more often than the rest,
/// since a program that hits a common bug shows little else. None gets to zero.
GeneratorOptions backOff(GeneratorOptions options, const Tally &tally);

/// Learns which features an external tool has never accepted.
class ToolLimits {
public:
  void note(const Subject &subject, llvm::ArrayRef<Outcome> outcomes);
  /// Switches those features off.
  GeneratorOptions restrict(GeneratorOptions options) const;

private:
  llvm::StringMap<unsigned> rejections;
  llvm::StringSet<> accepted;
};

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_EXPLORER_H
