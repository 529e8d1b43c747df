// A job in a process of its own, and what it shares with its supervisor.

#ifndef BUFSMITH_FUZZ_JOBPROCESS_H
#define BUFSMITH_FUZZ_JOBPROCESS_H

#include "fuzz/Job.h"
#include "harness/process/ChildProcess.h"

#include <atomic>

#include <chrono>

namespace bufsmith {

/// Hands out program numbers to the jobs. It lives in shared memory.
struct Schedule {
  uint64_t seed = 0;
  /// The numbers are `next`, `next + stride` and so on, below `end`.
  std::atomic<uint64_t> next = 0;
  uint64_t stride = 1, end = UINT64_MAX;
  std::atomic<bool> stopped = false;
  /// When a timed campaign will be stopped.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

struct JobReport {
  /// Since the job began.
  Tally tally;
  std::vector<unsigned> newFeedback;
  /// None or one.
  std::vector<Diagnosis> diagnoses;
  bool finished = false;
};

llvm::json::Value toJSON(const JobReport &report);
bool fromJSON(const llvm::json::Value &json, JobReport &report,
              llvm::json::Path path);

/// Works through `schedule` and reports on `channel`. With a `corpus` folder,
/// libFuzzer chooses the programs.
void runJob(const JobOptions &options, Schedule &schedule,
            llvm::StringRef corpus, Channel &channel);

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_JOBPROCESS_H
