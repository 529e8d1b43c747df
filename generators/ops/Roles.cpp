// Statements that stand for no one op.

#include "generators/Digest.h"
#include "generators/OpGenerator.h"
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
