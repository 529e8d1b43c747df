// Statements that stand for no one op.

#include "generators/Digest.h"
#include "generators/OpGenerator.h"
#include "generators/Passing.h"
#include "generators/Slice.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace bufsmith;
using namespace mlir;

static Value buildArgument(ProgramBuilder &b, const Form &form) {
  return b.hasRoomForParameter() ? b.addParameter(form) : nullptr;
}
static const OpGenerator argument("shaped-argument", {0.85, 6}, buildArgument,
                                  Origin::Argument, Level::Both);

static bool buildReadAfterWrite(ProgramBuilder &b) {
  Value stale = b.pick([](const Fact &fact) { return fact.isStale; });
  if (!stale)
    return false;
  b.defineScalar(buildRead(b, stale));
  return true;
}
static const OpGenerator readAfterWrite("read-after-write", {1, 9},
                                        buildReadAfterWrite, Level::Both);

static bool buildConditionalRead(ProgramBuilder &b) {
  Value source = b.pickWithElements();
  if (!source)
    return false;
  Type element = b.getForm(source).element;
  auto branch = scf::IfOp::create(b, element, drawCondition(b));
  for (Region &region : branch->getRegions()) {
    Scope scope(b, &region.emplaceBlock());
    scf::YieldOp::create(b, region.getRegionNumber() == 0
                                ? buildElementRead(b, source)
                                : b.obtainScalar(element));
  }
  b.defineScalar(branch.getResult(0));
  return true;
}
static const OpGenerator conditionalRead("read-under-condition", {0.4, 1},
                                         buildConditionalRead);

/// A branch that uses an index which is in bounds only where it is taken, so
/// that no access with that index may be moved out of it.
static bool buildGuardedAccess(ProgramBuilder &b) {
  Value whole =
      b.canNest()
          ? b.pickShaped([](const Form &form) { return canSlice(form); })
          : nullptr;
  if (!whole)
    return false;
  auto slice = std::make_shared<Slice>(*drawSlice(b, b.getForm(whole)));
  Value part;
  if (slice->part.isTensor() && b.choices.chance(0.7))
    part = b.obtain(slice->part);

  constexpr int64_t outOfBounds = 64;
  PerInput isTaken = drawTruths(b);
  Value guarded = getIndex(b, (1 - isTaken) * outOfBounds);
  Form total = getDigestForm(b);
  auto branch = scf::IfOp::create(b, total.getType(), getCondition(b, isTaken));
  for (Region &region : branch->getRegions()) {
    Scope scope(b, addBlock(b, region));
    if (region.getRegionNumber() == 0) {
      defineIndex(b, {guarded, 0, 0});
      slice->offsets.front() = guarded;
      if (part)
        defineInsertion(b, part, whole, *slice);
      else
        defineSlice(b, whole, slice);
      if (b.choices.chance(0.5))
        b.addStatements(2);
    }
    scf::YieldOp::create(b, buildDigest(b));
  }
  b.defineScalar(branch.getResult(0));
  return true;
}
static const OpGenerator guardedAccess("index-under-guard", {0.15, 3},
                                       buildGuardedAccess, Level::Both);

static bool buildWriteThroughAlias(ProgramBuilder &b) {
  Value alias = b.pick([](const Fact &fact) {
    return llvm::is_contained({Origin::Merged, Origin::View, Origin::Cast},
                              fact.origin) &&
           fact.form.isTensor();
  });
  if (!alias)
    return false;
  exposeAliasing(b, alias);
  return true;
}
static const OpGenerator writeThroughAlias("write-through-alias", {0.7, 4},
                                           buildWriteThroughAlias);
