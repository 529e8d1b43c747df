// The ways to make a program smaller. A rule looks at one op and proposes
// edits; it need not keep the program valid, defined or failing, since the
// reducer checks all that, and also that the program got simpler.

#ifndef BUFSMITH_HARNESS_REDUCE_RULES_H
#define BUFSMITH_HARNESS_REDUCE_RULES_H

#include "harness/reduce/Draft.h"

#include <functional>

namespace bufsmith {

/// Changes a draft, or gives false to throw it away.
using Edit = std::function<bool(Draft &)>;
using Edits = std::vector<Edit>;
using Rule = void(mlir::Operation *op, const Specimen &specimen, Edits &edits);

// ValueRules.cpp
Rule removeOp, forwardResults, simplifyOp, replaceOperands, unshareOperands,
    dropAttributes;
/// Erases `op`, with an operand or a literal in place of each result.
bool removeWithLiterals(mlir::Operation *op, Draft &draft);

// RegionRules.cpp
Rule hoistRegions, dropCarriedValues, simplifyRegionOp, generalizeLinalgOp;

// FunctionRules.cpp
Rule dropFunctionResults, observeEarlier, dropFunctionArguments, inlineCall,
    simplifyBranches;

// TypeRules.cpp
Rule simplifyTypes, dissolveView, shrinkSizes;
constexpr int64_t largestSmallSize = 8;

/// In the order in which they are tried: those that gain the most come first.
inline constexpr std::array reductionRules = {
    dropFunctionResults, removeOp,
    inlineCall,          hoistRegions,
    observeEarlier,      simplifyBranches,
    forwardResults,      dropCarriedValues,
    dissolveView,        simplifyOp,
    simplifyRegionOp,    replaceOperands,
    unshareOperands,     dropAttributes,
    generalizeLinalgOp,  dropFunctionArguments,
    shrinkSizes,         simplifyTypes};
/// So many of the first only take things out.
constexpr size_t removingRules = 4;
/// So many of the last hardly bear on a cause, and a repeat can do without
/// them.
constexpr size_t polishingRules = 3;

/// Edits that make names and inputs plainer, though no smaller.
Edits getTidyingEdits(const Specimen &specimen);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_REDUCE_RULES_H
