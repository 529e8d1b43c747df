// Says which decision of the guilty pass went wrong.

#ifndef BUFSMITH_HARNESS_TRIAGE_EXPLAIN_H
#define BUFSMITH_HARNESS_TRIAGE_EXPLAIN_H

#include "harness/triage/Diagnosis.h"

namespace bufsmith {

/// Fills in the explanation and the guilty lines of `diagnosis`, from its
/// reduced case and that case's outcome with the IR kept.
void explain(Judge &judge, Diagnosis &diagnosis);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_TRIAGE_EXPLAIN_H
