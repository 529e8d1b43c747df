// Keeps a campaign on disk. Every write is atomic, so a kill or a full disk at
// any moment leaves a folder that opens with all that was saved.

#ifndef BUFSMITH_REPORTS_CAMPAIGNFOLDER_H
#define BUFSMITH_REPORTS_CAMPAIGNFOLDER_H

#include "reports/Campaign.h"

#include <memory>

namespace bufsmith {

class CampaignFolder {
public:
  /// Creates or resumes the campaign at `path`, and holds it against other
  /// writers; forked children do not keep that lock. Refuses a folder that is
  /// neither empty nor a campaign's.
  static llvm::Expected<std::unique_ptr<CampaignFolder>>
  open(llvm::StringRef path);
  ~CampaignFolder();

  const Campaign &getCampaign() const;

  /// Adds the finding with all its files, or replaces the one with its ID.
  llvm::Error saveFinding(const Finding &finding);
  /// Adds the run, or replaces the one with its ID.
  llvm::Error saveRun(const Run &run);
  /// Brings `summary.json` and `index.html` up to date.
  llvm::Error writeReports();

  /// Prints the findings in short, new ones first, and what to do next.
  void printSummary(llvm::raw_ostream &os) const;
};

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_CAMPAIGNFOLDER_H
