// A campaign's totals, and its findings in the order in which to read them.

#ifndef BUFSMITH_REPORTS_SUMMARY_H
#define BUFSMITH_REPORTS_SUMMARY_H

#include "reports/Campaign.h"

namespace bufsmith {

struct Summary {
  /// `campaign` must outlive this.
  explicit Summary(const Campaign &campaign);

  struct Entry {
    const Finding *finding = nullptr;
    /// At least one, even if its run was killed before it could count the hit.
    uint64_t hits = 0;
    /// The latest run was the first to see it. The shards of one seed count as
    /// one run.
    bool firstInLatestRun = false;
    /// When the last run that hit it started.
    int64_t lastSeen = 0;
  };

  /// For the terminal. `folder` is where the user finds the files.
  void print(llvm::raw_ostream &os, llvm::StringRef folder) const;

  const Campaign &campaign;
  Tally total;
  double cpuSeconds = 0;
  /// New findings first; then those that the latest run saw first; then by
  /// hits.
  std::vector<Entry> entries;
  /// The findings that are not known.
  size_t newCount = 0;
  /// Whether any run came before the latest.
  bool hasEarlierRuns = false;
};

/// The contents of `summary.json`.
llvm::json::Value toJSON(const Summary &summary);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_SUMMARY_H
