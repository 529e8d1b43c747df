// The CPU seconds that a campaign takes to report each known bug and each
// planted fault.

#include "benchmarks/Benchmark.h"
#include "reports/CampaignFolder.h"
#include "reports/Files.h"
#include "reports/Text.h"
#include "tests/plugin/Plantings.h"
#include "llvm/Support/Path.h"

using namespace bufsmith;
using namespace bufsmith::benchmark;
using namespace llvm;

using FindingFilter = function_ref<bool(const Finding &)>;

static std::optional<double> findFirstHit(const Campaign &campaign,
                                          FindingFilter matches) {
  std::optional<double> first;
  for (const auto &[id, finding] : campaign.findings)
    if (matches(finding) && (!first || finding.firstSeenCpuSeconds < *first))
      first = finding.firstSeenCpuSeconds;
  return first;
}

/// Gives whether there was a hit.
static bool printFirstHit(StringRef name, const Fuzzed &fuzzed,
                          FindingFilter matches) {
  std::optional<double> first = findFirstHit(fuzzed.campaign, matches);
  printRow({quoteForMarkdown(name),
            first ? fixed(*first, 2)
                  : "none in " + fixed(fuzzed.usage.cpuSeconds, 0)});
  return first.has_value();
}

Error benchmark::measureKnownBugs(const Settings &settings) {
  Expected<Fuzzed> fuzzed =
      fuzz(settings, {"--jobs=1", lasting(3 * settings.seconds)});
  if (!fuzzed)
    return fuzzed.takeError();
  Expected<Words> names = listFolder(knownFolder);
  if (!names)
    return names.takeError();
  erase_if(*names, [](StringRef name) { return !name.ends_with(".mlir"); });

  startTable("Known bugs", {"Case", "CPU s to the first hit"});
  unsigned found = 0;
  for (const std::string &name : *names) {
    auto cases = readCases(knownFolder + ("/" + name));
    if (!cases)
      return cases.takeError();
    found += printFirstHit(sys::path::stem(name), *fuzzed, [&](auto &finding) {
      return any_of(*cases, [&](const Case &known) {
        return is_contained(known.causes, finding.diagnosis.cause);
      });
    });
  }
  size_t others = count_if(fuzzed->campaign.findings, [](const auto &entry) {
    return !entry.second.known;
  });
  outs() << "\nThe campaign hit " << found << " of "
         << countOf(names->size(), "known bug") << ", and "
         << countOf(others, "other cause") << ".\n";
  return Error::success();
}

static Error hunt(const Settings &settings, const Planting &planting) {
  std::string fault = planting.fault;
  // Reduction drops the passes that a finding does not need.
  auto namesFault = [&](const Finding &finding) {
    return StringRef(finding.diagnosis.reduced.pipeline).contains(fault);
  };
  auto isCaught = [&](double) {
    std::optional<Campaign> soFar =
        expectedToOptional(CampaignFolder::read(campaignFolder));
    return soFar && findFirstHit(*soFar, namesFault);
  };
  std::string pipeline = planting.before + "," + fault + "," + planting.after;
  if (!StringRef(pipeline).contains("dealloc"))
    pipeline += ",buffer-deallocation-pipeline";
  Expected<Fuzzed> fuzzed = fuzz(settings,
                                 {"--jobs=1", lasting(settings.seconds),
                                  faultsOption, "--pipeline", pipeline},
                                 isCaught);
  if (!fuzzed)
    return fuzzed.takeError();

  printFirstHit(fault, *fuzzed, namesFault);
  return Error::success();
}

Error benchmark::measurePlantedFaults(const Settings &settings) {
  startTable("Planted faults", {"Fault", "CPU s to the first hit"});
  for (const Planting &planting : getPlantings())
    if (Error error = hunt(settings, planting))
      return error;
  return Error::success();
}
