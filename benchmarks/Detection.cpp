// The CPU seconds that a campaign takes to report each known bug and each
// planted fault.

#include "benchmarks/Benchmark.h"
#include "harness/Pipeline.h"
#include "reports/CampaignFolder.h"
#include "reports/Files.h"
#include "reports/Text.h"
#include "llvm/ADT/StringSet.h"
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

namespace {
/// A place in a pipeline, and the faults of `tests/plugin` that belong there.
struct Place {
  std::string before, after;
  Words faults;
};
} // namespace

static std::vector<Place> getPlaces() {
  std::string first = bufferize;
  std::string deallocate = "buffer-deallocation-pipeline";
  return {
      {"",
       "," + first + "," + deallocate,
       {"lose-write-summary", "lose-alias-summary"}},
      {first + ",",
       "," + deallocate,
       {"drop-copy", "write-in-place", "shift-slice", "overlook-allocation"}},
      {first + ",ownership-based-buffer-deallocation,",
       ",bufferization-lower-deallocations",
       {"flip-ownership", "drop-retained"}},
      {first + "," + deallocate + ",",
       "",
       {"free-yielded", "drop-free", "double-free", "free-early",
        "drop-return-clone", "free-argument"}}};
}

/// Whether the original of `finding` is clean once `fault` is taken out.
static Expected<bool> isCleanWithout(const Finding &finding, StringRef fault) {
  Case original = finding.diagnosis.original;
  Expected<PassSteps> steps = splitPipeline(original.pipeline);
  if (!steps)
    return steps.takeError();
  if (!findPass(*steps, fault))
    return false;
  erase_if(*steps, [&](const PassStep &step) { return step.name == fault; });
  original.pipeline = joinPipeline(*steps);
  if (Error error = writeFile("sound.mlir", original.str()))
    return error;
  Expected<Measurement> check =
      measure({bufsmithTool, "check", "sound.mlir"}, {0, 1, 3});
  if (!check)
    return check.takeError();
  return check->status == 0;
}

static Error hunt(const Settings &settings, const Place &place,
                  const std::string &fault) {
  // Reduction drops the passes that a finding does not need.
  auto namesFault = [&](const Finding &finding) {
    return StringRef(finding.diagnosis.reduced.pipeline).contains(fault);
  };
  auto isCaught = [&](double) {
    std::optional<Campaign> soFar =
        expectedToOptional(CampaignFolder::read(campaignFolder));
    return soFar && findFirstHit(*soFar, namesFault);
  };
  Expected<Fuzzed> fuzzed =
      fuzz(settings,
           {"--jobs=1", lasting(settings.seconds), faultsOption, "--pipeline",
            place.before + fault + place.after},
           isCaught);
  if (!fuzzed)
    return fuzzed.takeError();

  // Reduction may also make the work of an early pass a part of the program.
  StringSet<> hits;
  for (const auto &[id, finding] : fuzzed->campaign.findings) {
    Expected<bool> isHit =
        namesFault(finding) ? true : isCleanWithout(finding, fault);
    if (!isHit)
      return isHit.takeError();
    if (*isHit)
      hits.insert(id);
  }
  printFirstHit(fault, *fuzzed, [&](const Finding &finding) {
    return hits.contains(finding.id);
  });
  return Error::success();
}

Error benchmark::measurePlantedFaults(const Settings &settings) {
  startTable("Planted faults", {"Fault", "CPU s to the first hit"});
  for (const Place &place : getPlaces())
    for (const std::string &fault : place.faults)
      if (Error error = hunt(settings, place, "fault-" + fault))
        return error;
  return Error::success();
}
