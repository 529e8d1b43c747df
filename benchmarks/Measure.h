// Runs a command, and measures all the processes that come of it.

#ifndef BUFSMITH_BENCHMARKS_MEASURE_H
#define BUFSMITH_BENCHMARKS_MEASURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace bufsmith::benchmark {

using Words = std::vector<std::string>;

struct Usage {
  double cpuSeconds = 0, wallSeconds = 0;
  /// The most memory that the processes were seen to hold together.
  double peakMiB = 0;
  /// It was interrupted before it had done.
  bool stopped = false;

  /// Adds what ran afterwards.
  Usage &operator+=(const Usage &later);
};

struct Measurement {
  Usage usage;
  /// As a shell gives it.
  int status = 0;
  std::string out, err;
};

/// Is given the wall seconds so far.
using StopCondition = llvm::function_ref<bool(double)>;

/// Runs `command`, which gets SIGINT once `shouldStop` holds. Short of that, a
/// status that is not among `statuses` is an error. This process must have no
/// other children.
llvm::Expected<Measurement> measure(const Words &command,
                                    llvm::ArrayRef<int> statuses = {0},
                                    StopCondition shouldStop = {});

} // namespace bufsmith::benchmark

#endif // BUFSMITH_BENCHMARKS_MEASURE_H
