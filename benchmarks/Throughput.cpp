// Distinct runs per CPU second, of bufsmith and of scripts of stock tools.

#include "benchmarks/Benchmark.h"
#include "benchmarks/ClosedProgram.h"
#include "harness/Program.h"
#include "oracles/Dialects.h"
#include "reports/Files.h"

#include <set>

using namespace bufsmith;
using namespace bufsmith::benchmark;
using namespace llvm;

namespace {
/// One way to judge programs, and how it did.
struct Way {
  std::string name;
  Usage usage;
  Tally tally;

  double getRate() const { return tally.distinctRuns / usage.cpuSeconds; }
  double getWallRate() const { return tally.distinctRuns / usage.wallSeconds; }
};
} // namespace

/// Runs the seed's programs in order, each under its first pipeline. A script
/// is charged only for those that it gets to run.
static Expected<Way> runStockTools(const Settings &settings, StringRef script,
                                   StringRef name) {
  constexpr uint64_t fewestPrograms = 3, mostFailures = 50;
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  auto context = createContext(registry);
  Way way{.name = name.str()};
  Tally &tally = way.tally;
  while (tally.distinctRuns < fewestPrograms ||
         way.usage.wallSeconds < settings.seconds / 2) {
    Choices choices = Choices::fromSeed(settings.seed, tally.programs++);
    GeneratedProgram program = generateProgram(*context, choices);
    tally.ops += countOps(*program.module);
    closeProgram(program);
    if (Error error = writeFile("closed.mlir", printProgram(*program.module)))
      return error;
    const GeneratedPipeline &pipeline = program.pipelines.front();
    Expected<Measurement> run =
        measure({BUFSMITH_SOURCE_DIR "/benchmarks/stock-tools", script.str(),
                 BUFSMITH_LLVM_TOOLS_DIR, "closed.mlir", pipeline.passes,
                 pipeline.deallocates ? "1" : "0"},
                {0, 1, 2});
    if (!run)
      return run.takeError();
    if (run->status != 2) {
      way.usage += run->usage;
      ++tally.distinctRuns;
    } else if (tally.programs >= mostFailures && tally.distinctRuns == 0) {
      return createStringError(name + " runs no program:\n" + run->err);
    }
  }
  return way;
}

static void printWay(const Way &way, const Way &baseline) {
  const Tally &tally = way.tally;
  printRow({way.name, utostr(tally.programs),
            fixed(static_cast<double>(tally.ops) / tally.programs, 0),
            utostr(tally.distinctRuns), fixed(way.usage.cpuSeconds, 1),
            fixed(way.getRate(), 1),
            fixed(way.getRate() / baseline.getRate(), 1) + "x",
            fixed(way.getWallRate(), 1), fixed(way.usage.peakMiB, 0)});
}

static void printStages(ArrayRef<Way> ways) {
  std::set<std::string> stages;
  for (const Way &way : ways)
    for (const auto &[stage, seconds] : way.tally.stageSeconds)
      stages.insert(stage);
  Words columns = {"Way"};
  append_range(columns, stages);
  columns.push_back("other");
  startTable("Share of CPU time by stage", columns);

  for (const Way &way : ways) {
    Words cells = {way.name};
    double rest = way.usage.cpuSeconds;
    auto addShare = [&](double seconds) {
      cells.push_back(fixed(100 * seconds / way.usage.cpuSeconds, 0) + "%");
      rest -= seconds;
    };
    std::map<std::string, double> spent = way.tally.stageSeconds;
    for (const std::string &stage : stages)
      addShare(spent[stage]);
    addShare(rest);
    printRow(cells);
  }
}

/// The passes count as a pass manager runs them, with the verifier after each.
static void printPassShare(const Way &way) {
  std::map<std::string, double> spent = way.tally.stageSeconds;
  double exploring = spent["passes"] + spent["verifying"];
  double triaging = spent["triage passes"] + spent["triage verifying"];
  double total = way.usage.cpuSeconds;
  outs() << "\nIn " << way.name << " the passes and their verifier have "
         << fixed(100 * (exploring + triaging) / total, 1)
         << "% of all CPU time, and "
         << fixed(100 * exploring / (total - triaging - spent["triage"]), 1)
         << "% of that outside triage.\n";
}

Error benchmark::measureThroughput(const Settings &settings) {
  startTable("Throughput",
             {"Way", "Programs", "Mean ops", "Distinct runs", "CPU s",
              "Per CPU s", "Against ASan", "Per wall s", "Peak MiB"});
  Way baseline, runner;
  if (Error error =
          runStockTools(
              settings, "asan",
              "`mlir-opt | mlir-translate | clang -fsanitize=address`")
              .moveInto(baseline))
    return error;
  printWay(baseline, baseline);
  if (Error error =
          runStockTools(settings, "runner", "`mlir-opt | mlir-runner`")
              .moveInto(runner))
    return error;
  printWay(runner, baseline);

  const std::pair<std::string, Words> campaigns[] = {
      {"`fuzz`", {"--jobs=1"}},
      {"`fuzz --jobs 2`", {"--jobs=2"}},
      {"`fuzz --opt mlir-opt`", {"--jobs=1", "--opt", optTool}},
      {"`fuzz --engine interp`", {"--jobs=1", "--engine=interp"}},
      {"`fuzz --engine jit`", {"--jobs=1", "--engine=jit"}}};
  std::vector<Way> ways;
  for (auto [name, options] : campaigns) {
    options.push_back(lasting(settings.seconds));
    Expected<Fuzzed> fuzzed = fuzz(settings, options);
    if (!fuzzed)
      return fuzzed.takeError();
    ways.push_back({name, fuzzed->usage, fuzzed->campaign.runs.front().tally});
    printWay(ways.back(), baseline);
  }
  const Way &oneJob = ways[0], &twoJobs = ways[1], &external = ways[2];
  outs() << "\nPer wall second, `--jobs 2` does "
         << fixed(twoJobs.getWallRate() / oneJob.getWallRate(), 2)
         << "x the runs of `--jobs 1`. Per CPU second, `--opt` does "
         << fixed(external.getRate() / oneJob.getRate(), 2)
         << "x those of the linked MLIR.\n";
  printStages(ways);
  printPassShare(ways[3]);
  return Error::success();
}
