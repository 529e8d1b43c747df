// Adds up the counts of a campaign, and converts its records to and from JSON.

#include "reports/Campaign.h"

#include "harness/JsonFields.h"

#include <cmath>

using namespace bufsmith;
using namespace llvm;

static FeatureCounts &operator+=(FeatureCounts &sum,
                                 const FeatureCounts &other) {
  sum.generated += other.generated;
  sum.executed += other.executed;
  sum.refused += other.refused;
  sum.failed += other.failed;
  return sum;
}

template <typename Count>
static void add(std::map<std::string, Count> &sum,
                const std::map<std::string, Count> &other) {
  for (const auto &[key, count] : other)
    sum[key] += count;
}

Tally &Tally::operator+=(const Tally &other) {
  programs += other.programs;
  ops += other.ops;
  variants += other.variants;
  distinctRuns += other.distinctRuns;
  jitRuns += other.jitRuns;
  untriaged += other.untriaged;
  unconfirmed += other.unconfirmed;
  add(verdicts, other.verdicts);
  add(refusals, other.refusals);
  add(unsupported, other.unsupported);
  add(loweringFaults, other.loweringFaults);
  for (const auto &[reason, text] : other.loweringCases)
    if (auto [kept, isNew] = loweringCases.emplace(reason, text); !isNew)
      kept->second = std::min(kept->second, text);
  add(features, other.features);
  add(hits, other.hits);
  add(stageSeconds, other.stageSeconds);
  return *this;
}

void Run::thinSamples() {
  if (samples.size() <= maxSamples)
    return;
  // Spans of a power of two nest, so thinning again and again stays even.
  double length = std::max(samples.back().cpuSeconds, 1e-3);
  double span = std::exp2(std::ceil(std::log2(length / (maxSamples - 1))));
  std::map<double, Sample> lastInSpan;
  for (const Sample &sample : samples)
    lastInSpan[std::floor(std::clamp(sample.cpuSeconds, 0.0, length) / span)] =
        sample;
  samples.clear();
  append_range(samples, make_second_range(lastInSpan));
}

const Run *Campaign::findRun(StringRef id) const {
  auto run = find_if(runs, [&](const Run &run) { return run.id == id; });
  return run == runs.end() ? nullptr : &*run;
}

static void mapFeatureCounts(auto &field, auto &self) {
  field("generated", self.generated);
  field("executed", self.executed);
  field("refused", self.refused);
  field("failed", self.failed);
}
BUFSMITH_DEFINE_JSON(FeatureCounts, mapFeatureCounts)

static void mapTally(auto &field, auto &self) {
  field("programs", self.programs);
  field("ops", self.ops);
  field("variants", self.variants);
  field("distinct_runs", self.distinctRuns);
  field("jit_runs", self.jitRuns);
  field("untriaged", self.untriaged);
  field("unconfirmed", self.unconfirmed);
  field("verdicts", self.verdicts);
  field("refusals", self.refusals);
  field("unsupported", self.unsupported);
  field("lowering_faults", self.loweringFaults);
  field("lowering_cases", self.loweringCases);
  field("features", self.features);
  field("hits", self.hits);
  field("stage_seconds", self.stageSeconds);
}
BUFSMITH_DEFINE_JSON(Tally, mapTally)

static void mapSample(auto &field, auto &self) {
  field("cpu_seconds", self.cpuSeconds);
  field("programs", self.programs);
  field("causes", self.causes);
  field("coverage", self.coverage);
}
BUFSMITH_DEFINE_JSON(Sample, mapSample)

static void mapRun(auto &field, auto &self) {
  field("id", self.id);
  field("started", self.started);
  field("command_line", self.commandLine);
  field("version", self.version);
  field("mlir_version", self.mlirVersion);
  field("seed", self.seed);
  field("shard", self.shard);
  field("shard_count", self.shardCount);
  field("next_program", self.nextProgram);
  field("cpu_seconds", self.cpuSeconds);
  field("tally", self.tally);
  field("samples", self.samples);
}
BUFSMITH_DEFINE_JSON(Run, mapRun)

static void mapFinding(auto &field, auto &self) {
  field("id", self.id);
  field("diagnosis", self.diagnosis);
  field("known", self.known);
  field("first_run", self.firstRun);
  field("first_seen", self.firstSeen);
  field("first_seen_cpu_seconds", self.firstSeenCpuSeconds);
  field("opt_tool", self.optTool);
  field("pass_plugins", self.passPlugins);
  field("dialect_plugins", self.dialectPlugins);
  field("mlir_version", self.mlirVersion);
}
BUFSMITH_DEFINE_JSON(Finding, mapFinding)
