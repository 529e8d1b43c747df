// Statements that stand for no one op.

#include "generators/Digest.h"
#include "generators/OpGenerator.h"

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

/// Writes to one of several values that may share a buffer, then reads another.
static bool buildWriteThroughAlias(ProgramBuilder &b) {
  Value alias = b.pick([](const Fact &fact) {
    return fact.form.hasElements() &&
           llvm::is_contained({Origin::Merged, Origin::View, Origin::Cast},
                              fact.origin);
  });
  if (!alias)
    return false;
  const Form &form = b.getForm(alias);
  Value other = b.pick([&](const Fact &fact) {
    return fact.value != alias && fact.form.isShaped() &&
           (fact.isStale || fact.form == form);
  });
  if (other && b.choices.chance(0.3))
    std::swap(alias, other);
  const Form &written = b.getForm(alias);
  b.defineUpdate(written.hasElements() && b.choices.chance(0.5)
                     ? buildElementWrite(b, alias)
                     : buildFill(b, alias, written),
                 alias);
  if (other)
    b.defineScalar(buildRead(b, other));
  return true;
}
static const OpGenerator writeThroughAlias("write-through-alias", {0.7, 5},
                                           buildWriteThroughAlias);
