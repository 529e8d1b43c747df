// Gathers the data for `templates/page.html`, which escapes all of it.

#include "reports/Page.h"

#include "reports/Text.h"
#include "reports/reproducer/Script.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace bufsmith;
using namespace llvm;

static constexpr StringLiteral pageTemplate =
#include "embedded/page.html.inc"
    ;
static constexpr StringLiteral pageStyle =
#include "embedded/page.css.inc"
    ;
static constexpr StringLiteral pageScript =
#include "embedded/page.js.inc"
    ;

static std::string formatCount(uint64_t count) {
  return formatv("{0:N}", count);
}

static std::string formatTime(int64_t seconds) {
  constexpr int64_t year9999 = 253'402'300'799;
  return formatv("{0:%Y-%m-%d %H:%M}",
                 sys::toUtcTime(std::clamp<int64_t>(seconds, 0, year9999)));
}

/// The lines of `ir` without the blank ones around them.
static json::Value describeListing(StringRef title, StringRef ir,
                                   ArrayRef<unsigned> guiltyLines) {
  json::Array lines;
  unsigned number = 0;
  for (StringRef line : split(ir.rtrim(), '\n')) {
    ++number;
    if (!lines.empty() || !line.trim().empty())
      lines.push_back(
          json::Object{{"number", std::to_string(number)},
                       {"text", makePrintable(line)},
                       {"guilty", is_contained(guiltyLines, number)}});
  }
  return json::Object{{"title", makeOneLine(title)},
                      {"lines", std::move(lines)}};
}

static json::Value describeFinding(const Summary &summary,
                                   const Summary::Entry &entry) {
  const Finding &finding = *entry.finding;
  const Diagnosis &diagnosis = finding.diagnosis;
  const Outcome &outcome = diagnosis.outcome;
  json::Array listings{describeListing("Reduced case", diagnosis.reduced.ir,
                                       diagnosis.guiltyLines)};
  if (!diagnosis.irAfter.empty())
    listings.push_back(describeListing("After " + outcome.pass,
                                       diagnosis.irAfter,
                                       diagnosis.guiltyLinesAfter));
  else if (!outcome.frames.empty())
    listings.push_back(describeListing("Stack, innermost frame first",
                                       join(outcome.frames, "\n"), {}));

  std::string folder = "findings/" + finding.id;
  return json::Object{
      {"id", finding.id},
      {"status", finding.known ? "known" : "new"},
      {"open", !finding.known && &entry == &summary.entries.front()},
      {"latest", summary.hasEarlierRuns && entry.firstInLatestRun},
      {"verdict", toString(outcome.verdict)},
      {"pass", diagnosis.cause.starts_with(outcome.pass)
                   ? ""
                   : makeOneLine(outcome.pass)},
      {"cause", makeOneLine(diagnosis.cause)},
      {"hits", formatCount(entry.hits)},
      {"firstSeen", formatTime(finding.firstSeen)},
      {"lastSeen", formatTime(entry.lastSeen)},
      {"explanation", diagnosis.explanation == outcome.detail
                          ? ""
                          : makePrintable(diagnosis.explanation)},
      {"detail", makePrintable(outcome.detail)},
      {"note", makePrintable(outcome.note)},
      {"input", makePrintable(outcome.input)},
      {"expected", makePrintable(outcome.expected)},
      {"actual", makePrintable(outcome.actual)},
      {"interpreterOnly", !diagnosis.visibleToStockTools},
      {"listings", std::move(listings)},
      {"commands", json::Array{"bash " + folder + "/reproduce.sh",
                               getOptCommand(finding, folder + "/case.mlir")}}};
}

namespace {
struct Point {
  double cpuSeconds = 0;
  uint64_t value = 0;
};
} // namespace

/// A step plot of a count that only grows, on a square of 100 by 100.
static json::Value describePlot(StringRef title, ArrayRef<Point> points,
                                double cpuSeconds) {
  uint64_t top = points.empty() ? 0 : points.back().value;
  std::string path = "M0 100";
  std::pair<double, double> previous(0, 100);
  for (const Point &point : points) {
    // Rounding bounds the size of the path, however many runs there are.
    auto scale = [](double part, double whole) {
      return whole > 0 ? std::round(std::min(part / whole, 1.0) * 500) / 5 : 0;
    };
    std::pair next(scale(point.cpuSeconds, cpuSeconds),
                   100 - scale(point.value, top));
    if (next.second != std::exchange(previous, next).second)
      path += formatv("H{0:F1}V{1:F1}", next.first, next.second);
  }
  return json::Object{{"title", title},
                      {"path", path + "H100"},
                      {"top", formatCount(top)},
                      {"end", formatSeconds(cpuSeconds)}};
}

/// Runs lie end to end on the axis of CPU time.
static json::Value describePlots(const Summary &summary) {
  StringMap<double> runStarts;
  std::vector<Point> coverage;
  double start = 0;
  for (const Run &run : summary.campaign.runs) {
    runStarts[run.id] = start;
    for (const Sample &sample : run.samples)
      if (sample.coverage > (coverage.empty() ? 0 : coverage.back().value))
        coverage.push_back({start + sample.cpuSeconds, sample.coverage});
    start += run.cpuSeconds;
  }

  std::vector<Point> causes;
  for (const auto &[id, finding] : summary.campaign.findings)
    causes.push_back(
        {runStarts.lookup(finding.firstRun) + finding.firstSeenCpuSeconds});
  sort(causes, [](Point a, Point b) { return a.cpuSeconds < b.cpuSeconds; });
  for (auto [index, point] : enumerate(causes))
    point.value = index + 1;

  json::Array plots{describePlot("Causes found", causes, summary.cpuSeconds)};
  if (!coverage.empty())
    plots.push_back(
        describePlot("Coverage: things the passes did, in the best run so far",
                     coverage, summary.cpuSeconds));
  return plots;
}

/// Adds a table of `counts`, largest first, unless there are none.
template <typename Count>
static void addTable(json::Array &tables, StringRef title,
                     const std::map<std::string, Count> &counts,
                     std::string (*format)(Count)) {
  std::vector<std::pair<std::string, Count>> sorted(counts.begin(),
                                                    counts.end());
  sort(sorted, [](auto &a, auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  json::Array rows;
  for (const auto &[name, count] : sorted)
    rows.push_back(
        json::Object{{"name", makeOneLine(name)}, {"count", format(count)}});
  if (!rows.empty())
    tables.push_back(json::Object{{"title", title}, {"rows", std::move(rows)}});
}

static json::Value describeTables(const Tally &total) {
  json::Array tables;
  addTable(tables, "Variants by verdict", total.verdicts, formatCount);
  addTable(tables, "CPU time by stage", total.stageSeconds, formatSeconds);
  addTable(tables, "Refusals", total.refusals, formatCount);
  addTable(tables, "Unsupported", total.unsupported, formatCount);
  addTable(tables, "Faults of the lowering, not of bufferization",
           total.loweringFaults, formatCount);
  return tables;
}

static json::Value describeFeatures(const Tally &total) {
  json::Array features;
  for (const auto &[name, counts] : total.features)
    features.push_back(
        json::Object{{"name", makeOneLine(name)},
                     {"neverExecuted", counts.executed == 0},
                     {"generated", formatCount(counts.generated)},
                     {"executed", formatCount(counts.executed)},
                     {"refused", formatCount(counts.refused)},
                     {"failed", formatCount(counts.failed)}});
  return features;
}

static json::Value describeRuns(const Campaign &campaign) {
  json::Array runs;
  for (const Run &run : reverse(campaign.runs))
    runs.push_back(json::Object{
        {"started", formatTime(run.started)},
        {"version", makeOneLine(run.version)},
        {"mlirVersion", makeOneLine(run.mlirVersion)},
        {"seed", std::to_string(run.seed)},
        {"shard", formatv("{0}/{1}", run.shard, run.shardCount).str()},
        {"programs", formatCount(run.tally.programs)},
        {"cpu", formatSeconds(run.cpuSeconds)},
        {"commandLine", makeOneLine(run.commandLine)}});
  return runs;
}

std::string bufsmith::renderPage(const Summary &summary) {
  const Tally &total = summary.total;
  json::Array findings;
  for (const Summary::Entry &entry : summary.entries)
    findings.push_back(describeFinding(summary, entry));
  size_t executedFeatures = count_if(
      total.features, [](auto &feature) { return feature.second.executed; });
  return renderTemplate(
      pageTemplate,
      json::Object{{"style", pageStyle},
                   {"script", pageScript},
                   {"headline", countOf(summary.newCount, "new finding")},
                   {"knownCount",
                    formatCount(summary.entries.size() - summary.newCount)},
                   {"programs", formatCount(total.programs)},
                   {"variants", formatCount(total.variants)},
                   {"distinctRuns", formatCount(total.distinctRuns)},
                   {"jitRuns", formatCount(total.jitRuns)},
                   {"untriaged", formatCount(total.untriaged)},
                   {"unconfirmed", formatCount(total.unconfirmed)},
                   {"cpu", formatSeconds(summary.cpuSeconds)},
                   {"nothingExecuted", total.distinctRuns == 0},
                   {"hasFindings", !summary.entries.empty()},
                   {"hasEarlierRuns", summary.hasEarlierRuns},
                   {"findings", std::move(findings)},
                   {"plots", describePlots(summary)},
                   {"tables", describeTables(total)},
                   {"featureCount", countOf(total.features.size(), "feature")},
                   {"executedFeatures", formatCount(executedFeatures)},
                   {"features", describeFeatures(total)},
                   {"runs", describeRuns(summary.campaign)}},
      Escaping::Markup);
}
