// The sections of the benchmark, and what they share. Each runs in an empty
// folder, and prints Markdown.

#ifndef BUFSMITH_BENCHMARKS_BENCHMARK_H
#define BUFSMITH_BENCHMARKS_BENCHMARK_H

#include "Paths.h"
#include "benchmarks/Measure.h"
#include "reports/Campaign.h"

namespace bufsmith::benchmark {

constexpr const char *bufsmithTool = BUFSMITH_BUILD_DIR "/bin/bufsmith";
constexpr const char *optTool = BUFSMITH_LLVM_TOOLS_DIR "/mlir-opt";
constexpr const char *faultsOption =
    "--load-pass-plugin=" BUFSMITH_BUILD_DIR "/lib/BufsmithFaults.so";
constexpr const char *knownFolder = BUFSMITH_SOURCE_DIR "/corpus/known";

constexpr const char *bufferize =
    "one-shot-bufferize{bufferize-function-boundaries "
    "allow-return-allocs-from-loops}";

struct Settings {
  uint64_t seed = 0;
  /// The length of one timed run.
  double seconds = 0;
};

llvm::Error measureThroughput(const Settings &settings);
llvm::Error measureCommands(const Settings &settings);
llvm::Error measureKnownBugs(const Settings &settings);
llvm::Error measurePlantedFaults(const Settings &settings);

struct Fuzzed {
  Usage usage;
  Campaign campaign;
};

/// Where `fuzz` puts its campaign.
constexpr const char *campaignFolder = "campaign";

/// Runs a new campaign from the seed of `settings`.
llvm::Expected<Fuzzed> fuzz(const Settings &settings, const Words &options,
                            StopCondition shouldStop = {});

/// The option that makes a campaign last `seconds`.
std::string lasting(double seconds);

void startTable(llvm::StringRef title, const Words &columns);
void printRow(const Words &cells);
std::string fixed(double number, unsigned decimals);

} // namespace bufsmith::benchmark

#endif // BUFSMITH_BENCHMARKS_BENCHMARK_H
