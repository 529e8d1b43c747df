// Time and memory of each command, on an input and on one ten times larger.

#include "benchmarks/Benchmark.h"
#include "harness/Case.h"
#include "reports/CampaignFolder.h"
#include "reports/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufsmith;
using namespace bufsmith::benchmark;
using namespace llvm;

static bool isOverdue(const Settings &settings, double elapsed) {
  return elapsed > std::max(2 * settings.seconds, 2.0);
}

static Expected<Measurement> runBufsmith(const Settings &settings,
                                         Words arguments,
                                         ArrayRef<int> statuses = {0}) {
  arguments.insert(arguments.begin(), bufsmithTool);
  return measure(arguments, statuses,
                 [&](double elapsed) { return isOverdue(settings, elapsed); });
}

template <typename Result>
static Expected<Usage> getUsage(Expected<Result> result) {
  if (!result)
    return result.takeError();
  return result->usage;
}

/// Writes the seed's program number `index` to `file`.
static Expected<Usage> generate(const Settings &settings, unsigned ops,
                                unsigned index, const std::string &file) {
  Expected<Measurement> run =
      runBufsmith(settings, {"gen", "--seed", utostr(settings.seed), "--index",
                             utostr(index), "--size", utostr(ops)});
  if (!run)
    return run.takeError();
  if (Error error = writeFile(file, run->out))
    return error;
  return run->usage;
}

static Expected<Usage> timeGen(const Settings &settings, unsigned ops) {
  return generate(settings, ops, 0, "case.mlir");
}

static Expected<Usage> timeCheck(const Settings &settings, unsigned ops) {
  Words arguments = {"check"};
  for (unsigned index : seq(10)) {
    arguments.push_back(utostr(index) + ".mlir");
    if (Error error =
            generate(settings, ops, index, arguments.back()).takeError())
      return error;
  }
  return getUsage(runBufsmith(settings, arguments, {0, 1}));
}

/// Reduces the first program that leaks for a planted fault, so that the bug is
/// the same at both sizes.
static Expected<Usage> timeReduce(const Settings &settings, unsigned ops) {
  Words arguments = {"check", "case.mlir", faultsOption, "--pipeline",
                     bufferize + std::string(",buffer-deallocation-pipeline,"
                                             "fault-drop-free")};
  for (unsigned index : seq(200)) {
    if (Error error = generate(settings, ops, index, "case.mlir").takeError())
      return error;
    Expected<Measurement> check = runBufsmith(settings, arguments, {0, 1, 3});
    if (!check)
      return check.takeError();
    if (!StringRef(check->out).contains("leak (fault-drop-free)"))
      continue;
    arguments.front() = "reduce";
    return getUsage(runBufsmith(settings, arguments));
  }
  return createStringError("no program shows the planted leak");
}

/// Takes the cases of the regression corpus in turn.
static Expected<Usage> timeGate(const Settings &settings, unsigned cases) {
  auto files = findCaseFiles(BUFSMITH_SOURCE_DIR "/corpus/regressions");
  if (!files)
    return files.takeError();
  Words arguments = {"gate"};
  for (unsigned index : seq(cases)) {
    arguments.push_back(utostr(index) + ".mlir");
    const std::string &file = (*files)[index % files->size()];
    if (std::error_code code = sys::fs::copy_file(file, arguments.back()))
      return createFileError(file, code);
  }
  return getUsage(runBufsmith(settings, arguments));
}

/// Saves `original` as a campaign that shares no run or finding with it.
static Error saveCopy(const Campaign &original, const std::string &name) {
  auto folder = CampaignFolder::open(name);
  if (!folder)
    return folder.takeError();
  Run run = original.runs.front();
  run.id += name;
  auto hits = std::exchange(run.tally.hits, {});
  for (auto [id, finding] : original.findings) {
    finding.diagnosis.cause += " in " + name;
    finding.id = getFindingId(finding.diagnosis.cause);
    finding.firstRun = run.id;
    run.tally.hits[finding.id] = hits[id];
    if (Error error = (*folder)->saveFinding(finding))
      return error;
  }
  return (*folder)->saveRun(run);
}

static std::string getMergedFolder(unsigned shards) {
  return "merged" + utostr(shards);
}

static Expected<Usage> timeMerge(const Settings &settings, unsigned shards) {
  if (!sys::fs::exists(campaignFolder))
    if (Error error =
            fuzz(settings, {"--jobs=1", lasting(settings.seconds / 10)})
                .takeError())
      return error;
  Expected<Campaign> campaign = CampaignFolder::read(campaignFolder);
  if (!campaign)
    return campaign.takeError();
  Words arguments = {"merge", "--out", getMergedFolder(shards)};
  for (unsigned shard : seq(shards)) {
    arguments.push_back("shard" + utostr(shard));
    if (Error error = saveCopy(*campaign, arguments.back()))
      return error;
  }
  return getUsage(runBufsmith(settings, arguments));
}

static Expected<Usage> timeReport(const Settings &settings, unsigned shards) {
  return getUsage(runBufsmith(settings, {"report", getMergedFolder(shards)}));
}

/// The target aborts at each bug that is not known. It then starts again, with
/// the case that it saved among the known ones.
static Expected<Usage> timeLibFuzzer(const Settings &settings,
                                     unsigned inputs) {
  std::string known = "known" + utostr(inputs);
  if (Error error = measure({"/bin/cp", "-r", knownFolder, known}).takeError())
    return error;
  constexpr int foundBug = 77;
  Usage total;
  for (uint64_t done = 0; done < inputs && !total.stopped;) {
    Expected<Measurement> run =
        measure({"/usr/bin/env", "BUFSMITH_KNOWN=" + known,
                 BUFSMITH_BUILD_DIR "/bin/bufsmith-libfuzzer",
                 "-runs=" + utostr(inputs - done), "-print_final_stats=1",
                 "-seed=" + utostr((settings.seed + done) % INT32_MAX + 1),
                 "-artifact_prefix=" + known + "/"},
                {0, foundBug}, [&](double elapsed) {
                  return isOverdue(settings, total.wallSeconds + elapsed);
                });
    if (!run)
      return run.takeError();
    total += run->usage;
    StringRef count =
        StringRef(run->err).split("number_of_executed_units:").second.ltrim();
    uint64_t executed = 0;
    if (!total.stopped && count.consumeInteger(10, executed))
      return createStringError("libFuzzer printed no count:\n" + run->err);
    done += executed;
  }
  return total;
}

/// Under `cse` next to nothing fails. Otherwise a few reductions, whose length
/// is luck, would outweigh all the programs.
static Expected<Usage> timeOpt(const Settings &settings, unsigned programs) {
  return getUsage(
      fuzz(settings,
           {"--jobs=1", "--opt", optTool, "--pipeline=cse", "--allow-leaks",
            "--programs", utostr(programs)},
           [&](double elapsed) { return isOverdue(settings, elapsed); }));
}

namespace {
struct Task {
  std::string command;
  /// The small input.
  unsigned amount;
  std::string unit;
  Expected<Usage> (*time)(const Settings &, unsigned amount);
};
} // namespace

/// A run that was stopped gives only a lower bound.
static std::string formatCpuSeconds(const Usage &usage) {
  return (usage.stopped ? "over " : "") + fixed(usage.cpuSeconds, 2);
}

Error benchmark::measureCommands(const Settings &settings) {
  startTable("Commands on a small input, and on one ten times larger",
             {"Command", "Small input", "CPU s", "CPU s at 10x", "Growth",
              "Peak MiB", "Peak MiB at 10x", "Growth"});
  // `report` reads what `merge` wrote.
  const Task tasks[] = {{"gen", 60, "ops", timeGen},
                        {"check", 60, "ops in each of 10 files", timeCheck},
                        {"reduce", 60, "ops", timeReduce},
                        {"gate", 20, "cases", timeGate},
                        {"merge", 2, "shards", timeMerge},
                        {"report", 2, "shards, merged", timeReport},
                        {"bufsmith-libfuzzer", 50, "inputs", timeLibFuzzer},
                        {"fuzz --opt", 100, "programs", timeOpt}};
  for (const Task &task : tasks) {
    Usage small, large;
    if (Error error = task.time(settings, task.amount).moveInto(small))
      return error;
    if (Error error = task.time(settings, 10 * task.amount).moveInto(large))
      return error;
    auto getGrowth = [&](double Usage::*figure) -> std::string {
      if (small.stopped || large.stopped)
        return "unknown";
      return fixed(large.*figure / small.*figure, 1) + "x";
    };
    printRow({"`" + task.command + "`", utostr(task.amount) + " " + task.unit,
              formatCpuSeconds(small), formatCpuSeconds(large),
              getGrowth(&Usage::cpuSeconds), fixed(small.peakMiB, 0),
              fixed(large.peakMiB, 0), getGrowth(&Usage::peakMiB)});
  }
  return Error::success();
}
