// What a campaign has done and found, over all its runs and shards.

#ifndef BUFSMITH_REPORTS_CAMPAIGN_H
#define BUFSMITH_REPORTS_CAMPAIGN_H

#include "harness/triage/Diagnosis.h"

#include <map>

namespace bufsmith {

struct FeatureCounts {
  /// Programs that use the feature; those of them that some variant executed;
  /// those that some variant refused; and those that had a finding.
  uint64_t generated = 0, executed = 0, refused = 0, failed = 0;
};

llvm::json::Value toJSON(const FeatureCounts &counts);
bool fromJSON(const llvm::json::Value &json, FeatureCounts &counts,
              llvm::json::Path path);

/// Counts that add up across jobs, runs and shards.
struct Tally {
  uint64_t programs = 0;
  /// The ops of all the programs.
  uint64_t ops = 0;
  uint64_t variants = 0;
  uint64_t distinctRuns = 0;
  uint64_t jitRuns = 0;
  /// Hits that triage did not reach.
  uint64_t untriaged = 0;
  /// Hits that did not happen again in a fresh worker.
  uint64_t unconfirmed = 0;
  /// Variants by the name of their verdict.
  std::map<std::string, uint64_t> verdicts;
  /// Variants that were refused or unsupported, and faults of the lowering, by
  /// their reason. Reasons are few, since they hold no names or numbers.
  std::map<std::string, uint64_t> refusals, unsupported, loweringFaults;
  /// For the first few faults of the lowering, a case that has it.
  std::map<std::string, std::string> loweringCases;
  std::map<std::string, FeatureCounts> features;
  /// Triaged hits by finding ID.
  std::map<std::string, uint64_t> hits;
  /// CPU seconds by the stage that they went to.
  std::map<std::string, double> stageSeconds;

  Tally &operator+=(const Tally &other);
};

llvm::json::Value toJSON(const Tally &tally);
bool fromJSON(const llvm::json::Value &json, Tally &tally,
              llvm::json::Path path);

struct Sample {
  double cpuSeconds = 0;
  uint64_t programs = 0, causes = 0;
  /// How many distinct things the passes were seen to do.
  uint64_t coverage = 0;
};

llvm::json::Value toJSON(const Sample &sample);
bool fromJSON(const llvm::json::Value &json, Sample &sample,
              llvm::json::Path path);

/// One call of `fuzz`.
struct Run {
  /// Unique, so that merging a run twice counts it once.
  std::string id;
  /// In seconds since 1970.
  int64_t started = 0;
  std::string commandLine;
  /// Ours, and that of the MLIR under test.
  std::string version, mlirVersion;
  uint64_t seed = 0;
  unsigned shard = 0, shardCount = 1;
  /// Where a later run with the same seed and shard goes on.
  uint64_t nextProgram = 0;
  /// Of all its processes.
  double cpuSeconds = 0;
  Tally tally;
  /// Oldest first.
  std::vector<Sample> samples;

  /// Drops samples evenly until at most `maxSamples` remain. The last stays.
  void thinSamples();
  static constexpr size_t maxSamples = 128;
};

llvm::json::Value toJSON(const Run &run);
bool fromJSON(const llvm::json::Value &json, Run &run, llvm::json::Path path);

struct Finding {
  std::string id;
  Diagnosis diagnosis;
  bool known = false;
  /// The run that first hit it; when, in seconds since 1970; and after how many
  /// of that run's CPU seconds.
  std::string firstRun;
  int64_t firstSeen = 0;
  double firstSeenCpuSeconds = 0;
  /// What a reproducer needs of the `JudgeOptions` that it was found under.
  std::string optTool;
  std::vector<std::string> passPlugins, dialectPlugins;
  /// Left empty, the folder takes it from the first run.
  std::string mlirVersion;
};

llvm::json::Value toJSON(const Finding &finding);
bool fromJSON(const llvm::json::Value &json, Finding &finding,
              llvm::json::Path path);

struct Campaign {
  /// Oldest first.
  std::vector<Run> runs;
  std::map<std::string, Finding> findings;

  const Run *findRun(llvm::StringRef id) const;
};

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_CAMPAIGN_H
