// Generators for the arith dialect.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "generators/OpGenerator.h"
#include "generators/Passing.h"

using namespace bufsmith;
using namespace mlir;

static const Feature selectSizes("select-different-sizes", {0.5, 0.6});

static Value buildConstant(ProgramBuilder &b, const Form &form) {
  if (!form.isStatic())
    return nullptr;
  return arith::ConstantOp::create(b, b.makeData(form.getType()));
}
static const OpGenerator constant("arith.constant", {0.7, 3}, buildConstant,
                                  Origin::Constant);

/// A value of the type of `form` but with other sizes, or null.
static Value obtainResized(ProgramBuilder &b, Form form) {
  if (form.isStatic() || !b.swarm.takes(selectSizes))
    return nullptr;
  if (Value old = b.pick([&](const Fact &fact) {
        return fact.value.getType() == form.getType() &&
               fact.form.dims != form.dims &&
               fact.form.isFrozen == form.isFrozen;
      }))
    return old;
  Dim &dim = *llvm::find_if(form.dims, [](Dim dim) { return dim.isDynamic; });
  dim.size = dim.size + (dim.size.min() > 1 ? -1 : 1);
  return b.makeNew(form);
}

static bool buildSelect(ProgramBuilder &b) {
  Value first = b.pickShaped();
  Form form = b.getForm(first);
  Value condition, second;
  if (Value unlike = obtainResized(b, form)) {
    UnlikeSizes sizes = mergeSizes(b, form, b.getForm(unlike));
    form = sizes.merged;
    condition = getCondition(b, sizes.takesFirst);
    second = unlike;
  } else {
    condition = drawCondition(b);
    second = b.pick([&](const Fact &fact) {
      return fact.form == form && fact.value != first;
    });
    if (!second)
      second = b.makeNew(form);
  }
  b.getFact(first).isStale = b.getFact(second).isStale = true;
  b.define(arith::SelectOp::create(b, condition, first, second), form,
           Origin::Merged);
  return true;
}
static const OpGenerator selectOp("arith.select", {0.6, 4}, buildSelect,
                                  Level::Both);

static bool buildIndexCast(ProgramBuilder &b) {
  Value source = b.pickShaped(
      [](const Form &form) { return form.element.isIntOrIndex(); });
  if (!source)
    return false;
  // On buffers the op does not say whether it makes a view or a copy.
  b.limits.refusesDeallocation = true;
  const Form &from = b.getForm(source);
  Form form = from.withElement(from.element.isIndex() ? Type(b.getI64Type())
                                                      : Type(b.getIndexType()));
  b.define(arith::IndexCastOp::create(b, form.getType(), source), form);
  return true;
}
// Rare, since on buffers it has no lowering.
static const OpGenerator indexCast("arith.index_cast", {0.01, 2},
                                   buildIndexCast);
