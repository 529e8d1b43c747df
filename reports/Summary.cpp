// Sums a campaign up, for `summary.json` and for the terminal.

#include "reports/Summary.h"

#include "reports/Text.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace bufsmith;
using namespace llvm;

/// The last run and its fellow shards.
static StringSet<> getLatestRuns(const Campaign &campaign) {
  StringSet<> ids;
  std::set<unsigned> shards;
  for (const Run &run : reverse(campaign.runs)) {
    const Run &last = campaign.runs.back();
    if (run.seed != last.seed || run.shardCount != last.shardCount ||
        !shards.insert(run.shard).second)
      break;
    ids.insert(run.id);
  }
  return ids;
}

Summary::Summary(const Campaign &campaign) : campaign(campaign) {
  StringMap<int64_t> lastHit;
  for (const Run &run : campaign.runs) {
    total += run.tally;
    cpuSeconds += run.cpuSeconds;
    for (const auto &[id, hits] : run.tally.hits)
      lastHit[id] = run.started;
  }

  StringSet<> latestRuns = getLatestRuns(campaign);
  hasEarlierRuns = latestRuns.size() < campaign.runs.size();
  for (const auto &[id, finding] : campaign.findings) {
    bool firstInLatestRun =
        campaign.findRun(finding.firstRun)
            ? latestRuns.contains(finding.firstRun)
            : campaign.runs.empty() ||
                  finding.firstSeen > campaign.runs.back().started;
    entries.push_back({&finding, std::max<uint64_t>(total.hits[id], 1),
                       firstInLatestRun,
                       std::max(finding.firstSeen, lastHit.lookup(id))});
    newCount += !finding.known;
  }
  sort(entries, [](const Entry &a, const Entry &b) {
    return std::tie(a.finding->known, b.firstInLatestRun, b.hits,
                    a.finding->id) < std::tie(b.finding->known,
                                              a.firstInLatestRun, a.hits,
                                              b.finding->id);
  });
}

json::Value bufsmith::toJSON(const Summary &summary) {
  json::Array findings;
  for (const Summary::Entry &entry : summary.entries) {
    const Finding &finding = *entry.finding;
    findings.push_back(
        json::Object{{"id", finding.id},
                     {"verdict", toString(finding.diagnosis.outcome.verdict)},
                     {"pass", makePrintable(finding.diagnosis.outcome.pass)},
                     {"hits", entry.hits},
                     {"known", finding.known},
                     {"cause", makePrintable(finding.diagnosis.cause)},
                     {"first_seen", finding.firstSeen},
                     {"last_seen", entry.lastSeen},
                     {"first_in_latest_run", entry.firstInLatestRun}});
  }
  const Tally &total = summary.total;
  json::Value json = total;
  json::Object &object = *json.getAsObject();
  object.erase("hits");
  object["runs"] = summary.campaign.runs.size();
  object["mean_ops"] =
      static_cast<double>(total.ops) / std::max<uint64_t>(total.programs, 1);
  object["cpu_seconds"] = summary.cpuSeconds;
  object["findings"] = std::move(findings);
  return json;
}

void Summary::print(raw_ostream &os, StringRef folder) const {
  os << formatv("{0}, {1} and {2} ({3:N} on the JIT) in {4} of CPU",
                countOf(total.programs, "program"),
                countOf(total.variants, "variant"),
                countOf(total.distinctRuns, "distinct run"), total.jitRuns,
                formatSeconds(cpuSeconds));
  if (campaign.runs.size() > 1)
    os << ", over " << campaign.runs.size() << " calls of fuzz";
  os << ".\n";

  if (!entries.empty())
    os << formatv("{0}: {1} new, {2} known.\n\n",
                  countOf(entries.size(), "finding"), newCount,
                  entries.size() - newCount);
  else if (total.distinctRuns > 0)
    os << "No findings.\n";
  else
    os << "No findings, but no program was executed and compared.\n";

  constexpr size_t maxNew = 20, maxKnown = 5;
  auto list = [&](ArrayRef<Entry> group, StringRef label, size_t limit) {
    for (const Entry &entry : group.take_front(limit)) {
      const Diagnosis &diagnosis = entry.finding->diagnosis;
      os << formatv("  {0,-5}  {1}  {2}, {3}", label, entry.finding->id,
                    toString(diagnosis.outcome.verdict),
                    countOf(entry.hits, "hit"));
      if (hasEarlierRuns)
        os << (entry.firstInLatestRun ? ", first seen in the latest run"
                                      : ", seen before");
      os << "\n         " << makeOneLine(diagnosis.cause) << "\n";
    }
    if (group.size() > limit)
      os << formatv("  and {0} more {1}\n", group.size() - limit, label);
  };
  list(ArrayRef(entries).take_front(newCount), "new", maxNew);
  list(ArrayRef(entries).drop_front(newCount), "known", maxKnown);
  if (total.untriaged > 0)
    os << "\nTriage did not reach " << countOf(total.untriaged, "hit")
       << "; a longer run may find more causes among them.\n";

  auto locate = [&](const Twine &name) {
    return quoteForShell((folder + "/" + name).str());
  };
  os << "\nReport:     " << locate("index.html") << "\n";
  if (entries.empty())
    return;
  std::string first = "findings/" + entries.front().finding->id;
  os << "Reproduce:  bash " << locate(first + "/reproduce.sh") << "\n";
  if (newCount > 0)
    os << "File it:    " << locate(first + "/issue.md") << "\n";
}
