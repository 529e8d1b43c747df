// Guesses, before any reduction, how likely a hit is to be a repeat. It learns
// from the hits that were triaged: the features that all programs with one
// cause have in common are taken for what that bug needs.

#ifndef BUFSMITH_FUZZ_NOVELTY_H
#define BUFSMITH_FUZZ_NOVELTY_H

#include "fuzz/Explorer.h"
#include "llvm/ADT/BitVector.h"

namespace bufsmith {

class Novelty {
public:
  /// What can be told of a hit at a glance.
  struct Sketch {
    std::string symptom;
    llvm::BitVector features;
    unsigned ops = 0;
    /// An external tool has the fault, and the linked MLIR does not.
    bool isToolsOwn = false;
  };

  Sketch sketch(const Hit &hit, bool isToolsOwn);

  /// Lower for a hit that should be triaged sooner.
  double getFamiliarity(const Sketch &hit) const;

  /// Triage took `seconds`; `id` is empty if the hit came to nothing.
  void learn(const Hit &hit, const Sketch &sketch, llvm::StringRef id,
             double seconds);

  /// The ID of a crash or of invalid IR, where all earlier ones like it had
  /// that ID. A share of the invalid IR is left to be reduced all the same.
  std::optional<std::string> recognize(const Hit &hit);

private:
  struct Pattern {
    llvm::BitVector features;
    unsigned count = 0;
    double seconds = 0;
  };

  struct Place {
    llvm::StringMap<unsigned> reductionsById;
    unsigned recognized = 0;
  };

  llvm::StringMap<unsigned> featureNumbers;
  /// By symptom, and then by finding ID.
  llvm::StringMap<llvm::StringMap<Pattern>> patterns;
  llvm::StringMap<Place> places;
};

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_NOVELTY_H
