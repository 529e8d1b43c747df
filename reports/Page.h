// Shows a campaign as one web page that needs no other file and no network.

#ifndef BUFSMITH_REPORTS_PAGE_H
#define BUFSMITH_REPORTS_PAGE_H

#include "reports/Summary.h"

namespace bufsmith {

/// The contents of `index.html`.
std::string renderPage(const Summary &summary);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_PAGE_H
