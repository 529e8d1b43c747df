// Joins runs and findings by their IDs, and corpus files by their names.

#include "reports/Merge.h"

#include "reports/Files.h"
#include "reports/Summary.h"

using namespace bufsmith;
using namespace llvm;
namespace fs = llvm::sys::fs;

namespace {
/// The best of each run and finding among the campaigns added so far.
struct Union {
  struct Sighting {
    Finding finding;
    int64_t lastSeen = 0;
  };

  void add(const Campaign &campaign);
  void add(const Finding &finding, int64_t lastSeen);

  std::map<std::string, Run> runs;
  std::map<std::string, Sighting> findings;
};
} // namespace

void Union::add(const Campaign &campaign) {
  for (const Run &run : campaign.runs) {
    // One folder may be an early copy of another.
    Run &kept = runs.try_emplace(run.id, run).first->second;
    if (std::tie(kept.tally.programs, kept.cpuSeconds) <
        std::tie(run.tally.programs, run.cpuSeconds))
      kept = run;
  }
  Summary summary(campaign);
  for (const Summary::Entry &entry : summary.entries)
    add(*entry.finding, entry.lastSeen);
}

void Union::add(const Finding &finding, int64_t lastSeen) {
  Sighting &kept =
      findings.try_emplace(finding.id, finding, lastSeen).first->second;
  auto getAge = [](const Finding &finding) {
    return std::tie(finding.firstSeen, finding.firstSeenCpuSeconds,
                    finding.firstRun);
  };

  Finding best =
      isBetterCase(finding.diagnosis.reduced, kept.finding.diagnosis.reduced)
          ? finding
          : kept.finding;
  const Finding &first =
      getAge(finding) < getAge(kept.finding) ? finding : kept.finding;
  best.firstRun = first.firstRun;
  best.firstSeen = first.firstSeen;
  best.firstSeenCpuSeconds = first.firstSeenCpuSeconds;
  // The later sighting was checked against the newer list of known bugs.
  std::tie(kept.lastSeen, best.known) =
      std::max(std::pair(lastSeen, finding.known),
               std::pair(kept.lastSeen, kept.finding.known));
  kept.finding = std::move(best);
}

/// libFuzzer names each file by the hash of its contents.
static Error joinCorpus(const std::string &input, CampaignFolder &output) {
  Expected<std::vector<std::string>> names =
      listFolder(input + "/" + CampaignFolder::corpusFolder);
  if (!names)
    return names.takeError();
  for (const std::string &name : *names) {
    std::string file = (CampaignFolder::corpusFolder + "/" + name).str();
    if (fs::exists(output.getPath() + "/" + file) ||
        !fs::is_regular_file(input + "/" + file))
      continue;
    Expected<std::string> contents = readFile(input + "/" + file);
    if (!contents)
      return contents.takeError();
    if (Error error = output.saveFile(file, *contents))
      return error;
  }
  return Error::success();
}

Expected<std::unique_ptr<CampaignFolder>>
bufsmith::mergeCampaigns(ArrayRef<std::string> inputs, StringRef output,
                         function_ref<bool(StringRef)> isKnown) {
  Union all;
  for (const std::string &input : inputs) {
    Expected<Campaign> campaign = CampaignFolder::read(input);
    if (!campaign)
      return campaign.takeError();
    all.add(*campaign);
  }

  std::unique_ptr<CampaignFolder> folder;
  if (Error error = CampaignFolder::open(output).moveInto(folder))
    return error;
  const Campaign &merged = folder->getCampaign();
  all.add(merged);
  for (const auto &[id, run] : all.runs) {
    const Run *old = merged.findRun(id);
    if (!old || toJSON(*old) != toJSON(run))
      if (Error error = folder->saveRun(run))
        return error;
  }
  for (const auto &[id, sighting] : all.findings) {
    auto old = merged.findings.find(id);
    if (old == merged.findings.end() ||
        toJSON(old->second) != toJSON(sighting.finding))
      if (Error error = folder->saveFinding(sighting.finding))
        return error;
  }
  if (isKnown)
    if (Error error = folder->markKnown(isKnown))
      return error;
  for (const std::string &input : inputs)
    if (Error error = joinCorpus(input, *folder))
      return error;
  if (Error error = folder->writeReports())
    return error;
  return folder;
}
