// The command line of the benchmark, and what its sections share.

#include "benchmarks/Benchmark.h"

#include "harness/Version.h"
#include "reports/CampaignFolder.h"
#include "reports/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

#include <random>
#include <sys/resource.h>

using namespace bufsmith;
using namespace bufsmith::benchmark;
using namespace llvm;

namespace {
struct Section {
  StringRef name;
  Error (*run)(const Settings &);
};
} // namespace

static constexpr Section sections[] = {{"throughput", measureThroughput},
                                       {"commands", measureCommands},
                                       {"known", measureKnownBugs},
                                       {"planted", measurePlantedFaults}};

static cl::OptionCategory category("Benchmark options");
static cl::list<std::string>
    chosen(cl::Positional, cl::cat(category),
           cl::desc("[throughput] [commands] [known] [planted]"));
static cl::opt<double>
    seconds("seconds", cl::cat(category), cl::init(20),
            cl::desc("The length of one timed run (default: 20)"));
static cl::opt<uint64_t>
    seed("seed", cl::cat(category),
         cl::desc("Fixes the programs (default: a random one)"));

Expected<Fuzzed> benchmark::fuzz(const Settings &settings, const Words &options,
                                 StopCondition shouldStop) {
  if (std::error_code code = sys::fs::remove_directories(campaignFolder))
    return createFileError(campaignFolder, code);
  Words command = {bufsmithTool,   "fuzz",   "--out",
                   campaignFolder, "--seed", utostr(settings.seed)};
  append_range(command, options);
  Expected<Measurement> run = measure(command, {0}, shouldStop);
  if (!run)
    return run.takeError();
  Expected<Campaign> campaign = CampaignFolder::read(campaignFolder);
  if (!campaign)
    return campaign.takeError();
  if (campaign->runs.empty())
    return createStringError("`fuzz` was stopped before it had started");
  return Fuzzed{run->usage, std::move(*campaign)};
}

std::string benchmark::lasting(double seconds) {
  return "--time=" + fixed(seconds, 3);
}

void benchmark::startTable(StringRef title, const Words &columns) {
  outs() << "\n## " << title << "\n\n";
  printRow(columns);
  Words alignments(columns.size(), "---:");
  alignments.front() = "---";
  printRow(alignments);
}

void benchmark::printRow(const Words &cells) {
  for (StringRef cell : cells)
    outs() << "| " << join(split(cell, '|'), "\\|") << ' ';
  (outs() << "|\n").flush();
}

std::string benchmark::fixed(double number, unsigned decimals) {
  return formatv("{0}", format("%.*f", decimals, number));
}

static Error runInScratchFolder(const Section &section,
                                const Settings &settings) {
  SmallString<128> folder;
  if (std::error_code code =
          sys::fs::createUniqueDirectory("bufsmith-benchmark", folder))
    return checkFileOperation(code, "create", folder);
  if (std::error_code code = sys::fs::set_current_path(folder))
    return checkFileOperation(code, "enter", folder);
  Error error = section.run(settings);
  return joinErrors(std::move(error),
                    checkFileOperation(sys::fs::remove_directories(folder),
                                       "remove", folder));
}

static void complain(const Twine &message) {
  WithColor::error(errs(), "bufsmith-benchmark") << message << '\n';
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Measures bufsmith; by default, every section\n",
          &errs()))
    return 2;
  for (StringRef name : chosen)
    if (none_of(sections, [&](const Section &s) { return s.name == name; })) {
      complain("there is no section '" + name + "'; see --help");
      return 2;
    }
  if (!(seconds >= 0.1 && seconds <= 86400)) {
    complain("--seconds must be from 0.1 to 86400");
    return 2;
  }
  // Some programs crash the stock tools.
  rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);

  Settings settings{seed.getNumOccurrences() ? seed.getValue()
                                             : std::random_device()(),
                    seconds};
  outs() << formatv("bufsmith {0} and MLIR {1} on {2} cores of {3}, with "
                    "`--seed {4} --seconds {5:F1}`.\n",
                    getVersion(), getMlirVersion(),
                    hardware_concurrency().compute_thread_count(),
                    sys::getHostCPUName(), settings.seed, settings.seconds);
  int status = 0;
  for (const Section &section : sections) {
    if (!chosen.empty() && !is_contained(chosen, section.name))
      continue;
    if (Error error = runInScratchFolder(section, settings)) {
      complain(section.name + ": " + toString(std::move(error)));
      status = 1;
    }
  }
  return status;
}
