// Decides whether a value is the one that was expected.

#ifndef BUFSMITH_ORACLES_COMPARE_H
#define BUFSMITH_ORACLES_COMPARE_H

#include "oracles/Datum.h"

#include <optional>

namespace bufsmith {

/// Describes the first difference, as in "element [1, 0] is 9, expected 1", or
/// gives nothing when `actual` is right. Elements that are undefined in
/// `expected` are not compared. All NaNs are equal, so are both zeros, and
/// floats may differ by the sum of their tolerances.
std::optional<std::string> findDifference(const Datum &expected,
                                          const Datum &actual);

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_COMPARE_H
