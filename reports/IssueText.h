// Writes a finding up as MLIR's maintainers ask for a bug report.

#ifndef BUFSMITH_REPORTS_ISSUETEXT_H
#define BUFSMITH_REPORTS_ISSUETEXT_H

#include "reports/reproducer/Script.h"

namespace bufsmith {

/// The contents of `issue.md`.
std::string renderIssue(const Finding &finding, const Reproducer &reproducer);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_ISSUETEXT_H
