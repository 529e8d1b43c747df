#include "benchmarks/Measure.h"

#include "reports/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <future>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bufsmith;
using namespace bufsmith::benchmark;
using namespace llvm;

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

Usage &Usage::operator+=(const Usage &later) {
  cpuSeconds += later.cpuSeconds;
  wallSeconds += later.wallSeconds;
  peakMiB = std::max(peakMiB, later.peakMiB);
  stopped |= later.stopped;
  return *this;
}

/// Empty once the process has ended.
static std::string readProcessFile(StringRef process, const Twine &name) {
  auto file = MemoryBuffer::getFileAsStream("/proc/" + process + "/" + name);
  return file ? (*file)->getBuffer().str() : "";
}

static double getMiB(StringRef rollup, StringRef field) {
  uint64_t kiB = 0;
  StringRef rest = rollup.split(("\n" + field + ":").str()).second.ltrim();
  return rest.consumeInteger(10, kiB) ? 0 : kiB / 1024.0;
}

/// Forked processes share pages, which count once. So do the libraries, as far
/// as one process has them in memory, whoever else on the machine uses them.
static double getMemoryOfDescendants() {
  double data = 0, libraries = 0;
  Words pending = {std::to_string(getpid())};
  while (!pending.empty()) {
    std::string parent = std::move(pending.back());
    pending.pop_back();
    std::string children =
        readProcessFile(parent, "task/" + parent + "/children");
    SmallVector<StringRef> processes;
    SplitString(children, processes);
    for (StringRef process : processes) {
      std::string rollup = readProcessFile(process, "smaps_rollup");
      data += getMiB(rollup, "Pss_Anon") + getMiB(rollup, "Pss_Shmem");
      libraries = std::max(libraries,
                           getMiB(rollup, "Rss") - getMiB(rollup, "Anonymous"));
      pending.push_back(process.str());
    }
  }
  return data + libraries;
}

/// Waits for `command` and for the orphans that it leaves.
static Measurement reap(pid_t command, Clock::time_point start) {
  Measurement result;
  int status = 0;
  rusage usage{};
  for (pid_t ended; (ended = wait4(-1, &status, 0, &usage)) > 0;) {
    for (timeval time : {usage.ru_utime, usage.ru_stime})
      result.usage.cpuSeconds += time.tv_sec + time.tv_usec / 1e6;
    if (ended == command)
      result.status =
          WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  result.usage.wallSeconds = Seconds(Clock::now() - start).count();
  return result;
}

static Measurement watch(pid_t command, StopCondition shouldStop) {
  Clock::time_point start = Clock::now();
  auto reaping = std::async(std::launch::async, reap, command, start);
  Usage seen;
  // Looks grow sparser, so that they take little from a long run.
  for (double elapsed = 0;
       reaping.wait_for(Seconds(std::clamp(elapsed / 8, 0.005, 1.0))) ==
       std::future_status::timeout;) {
    elapsed = Seconds(Clock::now() - start).count();
    seen.peakMiB = std::max(seen.peakMiB, getMemoryOfDescendants());
    if (shouldStop && !seen.stopped && shouldStop(elapsed)) {
      seen.stopped = true;
      kill(command, SIGINT);
    }
  }
  Measurement result = reaping.get();
  result.usage += seen;
  return result;
}

Expected<Measurement> benchmark::measure(const Words &command,
                                         ArrayRef<int> statuses,
                                         StopCondition shouldStop) {
  // Orphans come to this process, so that their time is counted too.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // LLVM's redirection does not truncate.
  if (Error error = joinErrors(writeFile("out", ""), writeFile("err", "")))
    return error;
  std::string failure;
  sys::ProcessInfo process = sys::ExecuteNoWait(
      command.front(), SmallVector<StringRef>(command.begin(), command.end()),
      std::nullopt, {"", "out", "err"}, /*MemoryLimit=*/0, &failure);
  if (process.Pid == sys::ProcessInfo::InvalidPid)
    return createStringError(failure);

  Measurement result = watch(process.Pid, shouldStop);
  if (Error error = joinErrors(readFile("out").moveInto(result.out),
                               readFile("err").moveInto(result.err)))
    return error;
  if (!result.usage.stopped && !is_contained(statuses, result.status))
    return createStringError(formatv("`{0}` exited with {1}:\n{2}",
                                     join(command, " "), result.status,
                                     StringRef(result.err).take_back(1000)));
  return result;
}
