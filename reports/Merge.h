// Joins campaigns, such as the shards of one night.

#ifndef BUFSMITH_REPORTS_MERGE_H
#define BUFSMITH_REPORTS_MERGE_H

#include "reports/CampaignFolder.h"

namespace bufsmith {

/// Adds the runs, findings and libFuzzer corpora of the campaigns at `inputs`
/// to the one at `output`, which may be new, and brings its reports up to date.
/// Each run counts once, and the order of the inputs does not matter. Nothing
/// is written unless every input can be read. `isKnown`, if given, says afresh
/// which causes are known.
llvm::Expected<std::unique_ptr<CampaignFolder>>
mergeCampaigns(llvm::ArrayRef<std::string> inputs, llvm::StringRef output,
               llvm::function_ref<bool(llvm::StringRef)> isKnown = nullptr);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_MERGE_H
