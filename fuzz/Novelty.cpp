#include "fuzz/Novelty.h"

#include "harness/triage/Cause.h"

using namespace bufsmith;
using namespace llvm;

Novelty::Sketch Novelty::sketch(const Hit &hit) {
  const Outcome &outcome = hit.outcome;
  Sketch sketch{.symptom = toString(outcome.verdict).str() + outcome.pass +
                           getSymptom(outcome),
                .ops = hit.ops};
  for (StringRef feature : hit.features) {
    unsigned number = featureNumbers.try_emplace(feature, featureNumbers.size())
                          .first->second;
    sketch.features.resize(featureNumbers.size());
    sketch.features.set(number);
  }
  return sketch;
}

double Novelty::getFamiliarity(const Sketch &hit) const {
  // A small program reduces sooner, and has fewer bugs to confuse.
  double familiarity = 0.5 * std::log2(hit.ops + 10.0);
  auto known = patterns.find(hit.symptom);
  if (known == patterns.end())
    return familiarity;

  unsigned triaged = 0, explaining = 0;
  for (const auto &[id, pattern] : known->second) {
    triaged += pattern.count;
    if (!pattern.features.test(hit.features))
      explaining += pattern.count;
  }
  // A symptom that keeps yielding new causes stays worth a look.
  double repeats = static_cast<double>(triaged) / known->second.size();
  return familiarity + std::log2(1 + repeats) + std::log2(1.0 + explaining);
}

void Novelty::learn(const Hit &hit, const Sketch &sketch, StringRef id) {
  Pattern &pattern = patterns[sketch.symptom][id];
  if (pattern.count++ == 0)
    pattern.features = sketch.features;
  pattern.features &= sketch.features;
  if (hit.outcome.crashSite && !id.empty())
    ++idsByCrashSite[hit.outcome.crashSite][id];
}

std::optional<std::string> Novelty::recognize(const Hit &hit) const {
  constexpr unsigned enoughReductions = 3;
  auto ids = idsByCrashSite.find(hit.outcome.crashSite);
  if (ids == idsByCrashSite.end() || ids->second.size() != 1 ||
      ids->second.begin()->second < enoughReductions)
    return std::nullopt;
  return ids->second.begin()->first().str();
}
