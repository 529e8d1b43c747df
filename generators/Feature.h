// The named things that a program may use, and the subset that it draws.

#ifndef BUFSMITH_GENERATORS_FEATURE_H
#define BUFSMITH_GENERATORS_FEATURE_H

#include "generators/Generator.h"

namespace bufsmith {

struct Odds {
  /// The share of programs that may use the feature.
  double share = 1;
  /// In those programs: the weight of an op among the others, or the chance
  /// that a role or option is taken where it fits.
  double rate = 1;
};

/// An op, role or pipeline option. Defining one at namespace scope registers
/// it.
class Feature {
public:
  Feature(std::string name, Odds odds);
  Feature(const Feature &) = delete;

  /// Sorted by name, so that link order does not change the programs.
  static llvm::ArrayRef<const Feature *> getAll();

  const std::string name;
  const Odds odds;
  /// Counts from zero.
  const unsigned id;
};

/// The features of one program. Leaving most of them out lets the rest meet
/// often, and keeps one common bug from hiding the others.
class Swarm {
public:
  Swarm(Choices &choices, const GeneratorOptions &options);

  /// Zero when the feature is left out.
  double getRate(const Feature &feature) const { return rates[feature.id]; }
  bool allows(const Feature &feature) const { return getRate(feature) > 0; }
  /// Draws whether to use the feature here. The caller must then use it.
  bool takes(const Feature &feature);
  void noteUse(const Feature &feature) { used[feature.id] = true; }
  std::vector<llvm::StringRef> getUsedNames() const;

private:
  Choices &choices;
  std::vector<double> rates;
  std::vector<bool> used;
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_FEATURE_H
