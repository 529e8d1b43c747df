// The generator for the one region op of the shape dialect.

#include "mlir/Dialect/Shape/IR/Shape.h"
#include "generators/OpGenerator.h"
#include "generators/Passing.h"

using namespace bufsmith;
using namespace mlir;

static bool buildAssuming(ProgramBuilder &b) {
  if (!b.canNest())
    return false;
  Region body;
  std::optional<SmallVector<Form>> results;
  buildYieldingRegion(b, body, results, [&](ValueRange values) {
    shape::AssumingYieldOp::create(b, values);
  });
  auto op = shape::AssumingOp::create(b, getTypes(*results),
                                      shape::ConstWitnessOp::create(b, true));
  op.getDoRegion().takeBody(body);
  b.defineMerged(op.getResults(), *results);
  return true;
}
static const OpGenerator assuming("shape.assuming", {0.03, 3}, buildAssuming);
