#include "generators/Digest.h"

#include "generators/Indices.h"
#include "generators/Operands.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace bufsmith;
using namespace mlir;

static const Feature readAll("read-by-reduction", {0.4, 0.3});

bool bufsmith::isUnobserved(const Fact &fact) {
  if (!fact.isDefined || fact.origin == Origin::Constant)
    return false;
  return fact.form.isBuffer() ? fact.isStale : fact.value.use_empty();
}

Value bufsmith::buildElementRead(ProgramBuilder &b, Value shaped) {
  Fact &fact = b.getFact(shaped);
  fact.isStale = false;
  SmallVector<Value> position = drawPosition(b, fact.form);
  if (fact.form.isBuffer())
    return memref::LoadOp::create(b, shaped, position);
  return tensor::ExtractOp::create(b, shaped, position);
}

static Value buildSum(ProgramBuilder &b, Value tensor) {
  Fact &fact = b.getFact(tensor);
  fact.isStale = false;
  Type totalType = RankedTensorType::get({}, b.getI32Type());
  Value start = tensor::FromElementsOp::create(b, totalType,
                                               b.obtainScalar(b.getI32Type()));
  auto reduce = linalg::ReduceOp::create(
      b, totalType, tensor, start,
      llvm::to_vector(llvm::seq<int64_t>(fact.form.getRank())));
  {
    Block &body = reduce.getCombiner().emplaceBlock();
    Value element = body.addArgument(fact.form.element, b.getLoc());
    Value total = body.addArgument(b.getI32Type(), b.getLoc());
    Scope scope(b, &body);
    linalg::YieldOp::create(b, buildAccumulation(b, total, element));
  }
  return tensor::ExtractOp::create(b, reduce.getResult(0), ValueRange());
}

Value bufsmith::buildRead(ProgramBuilder &b, Value shaped) {
  const Form &form = b.getForm(shaped);
  if (form.isTensor() && form.getRank() > 0 &&
      (!form.hasElements() || b.swarm.takes(readAll)))
    return buildSum(b, shaped);
  if (form.hasElements())
    return buildElementRead(b, shaped);
  return memref::DimOp::create(b, shaped, getIndexConstant(b, 0));
}

void bufsmith::exposeAliasing(ProgramBuilder &b, Value alias) {
  const Form &form = b.getForm(alias);
  bool wantsSameForm = b.choices.chance(0.7);
  Value written = alias, read = b.pick([&](const Fact &fact) {
    if (fact.value == alias || !fact.form.isTensor() ||
        (wantsSameForm && fact.form != form))
      return false;
    return fact.isStale || fact.origin == Origin::Merged;
  });
  if (read && b.choices.chance(0.25))
    std::swap(written, read);
  const Form &writtenForm = b.getForm(written);
  b.defineUpdate(writtenForm.hasElements() && b.choices.chance(0.5)
                     ? buildElementWrite(b, written)
                     : buildFill(b, written, writtenForm),
                 written);
  b.defineScalar(buildRead(b, read ? read : written));
}

Form bufsmith::getDigestForm(ProgramBuilder &b) {
  return Form::scalar(b.getI32Type());
}

static void digestValues(ProgramBuilder &b, size_t count, ValueRange passed) {
  Scope &scope = b.getScope();
  for (; count > 0; --count) {
    const Fact &fact = *scope.function.values[scope.firstOpenValue++];
    if (!isUnobserved(fact) || llvm::is_contained(passed, fact.value))
      continue;
    Value scalar = fact.form.isShaped() ? buildRead(b, fact.value) : fact.value;
    scope.digest = scope.digest ? buildCombination(b, scope.digest, scalar)
                                : buildConversion(b, scalar, b.getI32Type());
  }
}

Value bufsmith::buildDigest(ProgramBuilder &b, ValueRange passed) {
  Scope &scope = b.getScope();
  digestValues(b, scope.getOpenValues().size(), passed);
  return scope.digest ? scope.digest : b.obtainScalar(b.getI32Type());
}

void bufsmith::digestOldValues(ProgramBuilder &b, size_t kept) {
  size_t open = b.getScope().getOpenValues().size();
  if (open > kept)
    digestValues(b, open - kept, {});
}
