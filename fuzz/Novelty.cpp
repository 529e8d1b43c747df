#include "fuzz/Novelty.h"

#include "harness/triage/Cause.h"

using namespace bufsmith;
using namespace llvm;

/// Equal for crashes at one place, and for one complaint of the verifier after
/// one pass; empty for any other outcome.
static std::string getPlace(const Outcome &outcome) {
  if (outcome.verdict == Verdict::InvalidIr)
    return outcome.pass + generalize(outcome.detail);
  if (!outcome.crashSite)
    return "";
  std::string place = describeCrashPlace(outcome);
  return place.empty() ? std::to_string(outcome.crashSite) : place;
}

Novelty::Sketch Novelty::sketch(const Hit &hit, bool isToolsOwn) {
  const Outcome &outcome = hit.outcome;
  Sketch sketch{.symptom = toString(outcome.verdict).str() + outcome.pass +
                           getSymptom(outcome) +
                           (isToolsOwn ? " in the tool" : ""),
                .ops = hit.ops,
                .isToolsOwn = isToolsOwn};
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
  // Such a fault is what a campaign through a tool is for.
  if (hit.isToolsOwn)
    familiarity -= 4;
  auto known = patterns.find(hit.symptom);
  if (known == patterns.end())
    return familiarity;

  double seconds = 0;
  unsigned explaining = 0;
  for (const auto &[id, pattern] : known->second) {
    seconds += pattern.seconds;
    if (!pattern.features.test(hit.features))
      explaining += pattern.count;
  }
  // A symptom stays worth a look while it yields new causes cheaply.
  constexpr double usualSeconds = 0.1;
  double repeats = seconds / usualSeconds / known->second.size();
  return familiarity + std::log2(1 + repeats) + std::log2(1.0 + explaining);
}

void Novelty::learn(const Hit &hit, const Sketch &sketch, StringRef id,
                    double seconds) {
  Pattern &pattern = patterns[sketch.symptom][id];
  if (pattern.count++ == 0)
    pattern.features = sketch.features;
  pattern.features &= sketch.features;
  pattern.seconds += seconds;
  if (std::string place = getPlace(hit.outcome); !place.empty() && !id.empty())
    ++places[place].reductionsById[id];
}

std::optional<std::string> Novelty::recognize(const Hit &hit) {
  auto found = places.find(getPlace(hit.outcome));
  if (found == places.end() || found->second.reductionsById.size() != 1)
    return std::nullopt;
  const auto &[id, reductions] = *found->second.reductionsById.begin();
  // Many faults can draw one complaint, and few crash at one place.
  bool isCrash = hit.outcome.crashSite;
  if (reductions < (isCrash ? 2 : 4))
    return std::nullopt;
  constexpr unsigned complaintsPerReduction = 6;
  if (!isCrash &&
      found->second.recognized >= complaintsPerReduction * (reductions - 3))
    return std::nullopt;
  ++found->second.recognized;
  return id.str();
}
