// Generators for the slices, casts and reshapes of the tensor dialect.

#include "generators/OpGenerator.h"
#include "generators/Slice.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace bufsmith;
using namespace mlir;

static const Feature sameSlice("slice-repeated", {0.6, 0.3});
static const Feature matchingSlice("slice-matching", {0.9, 0.6});

/// A tensor to take a view of. Views of undefined tensors serve as
/// destinations.
static Value pickViewed(ProgramBuilder &b,
                        function_ref<bool(const Form &)> filter) {
  Value viewed = b.pickAny([&](const Fact &fact) {
    return fact.form.isTensor() && filter(fact.form);
  });
  return viewed ? viewed : b.pickShaped(filter);
}

static bool isSliceable(const Form &form) { return canSlice(form); }

/// A new slice, or one that is already in use.
static SharedSlice drawOrRepeatSlice(ProgramBuilder &b, const Form &whole) {
  Value sliced = b.pickAny([&](const Fact &fact) {
    return fact.slice && fact.slice->whole == whole;
  });
  if (sliced && b.swarm.takes(sameSlice))
    return b.getFact(sliced).slice;
  return drawSlice(b, whole);
}

static bool buildExtractSlice(ProgramBuilder &b) {
  Value whole = pickViewed(b, isSliceable);
  if (!whole)
    return false;
  defineSlice(b, whole, drawOrRepeatSlice(b, b.getForm(whole)));
  return true;
}
static const OpGenerator extractSlice("tensor.extract_slice", {0.7, 6},
                                      buildExtractSlice);

static Value buildSliceOfOld(ProgramBuilder &b, const Form &form) {
  Value whole =
      b.pick([&](const Fact &fact) { return canSlice(fact.form, form); });
  if (!whole || (form.isBuffer() && !form.isStrided))
    return nullptr;
  return buildSlice(b, whole, *drawSlice(b, b.getForm(whole), form));
}
static const OpGenerator sliceAsOperand("slice-as-operand", {0.6, 5},
                                        buildSliceOfOld, Origin::View,
                                        Level::Both);

static bool buildInsertSlice(ProgramBuilder &b) {
  Value part = b.pick([](const Fact &fact) { return fact.slice != nullptr; });
  if (part && b.swarm.takes(matchingSlice)) {
    const Fact &fact = b.getFact(part);
    Value whole =
        b.choices.chance(0.6) ? fact.whole : b.obtain(fact.slice->whole);
    defineInsertion(b, part, whole, *fact.slice);
    return true;
  }
  Value whole = b.pickShaped(isSliceable);
  if (!whole)
    return false;
  const Form &form = b.getForm(whole);
  part = b.pick([&](const Fact &fact) { return canSlice(form, fact.form); });
  SharedSlice slice;
  if (part && b.choices.chance(0.6)) {
    slice = drawSlice(b, form, b.getForm(part));
  } else {
    slice = drawOrRepeatSlice(b, form);
    part = b.obtain(slice->part);
  }
  defineInsertion(b, part, whole, *slice);
  return true;
}
static const OpGenerator insertSlice("tensor.insert_slice", {0.7, 6},
                                     buildInsertSlice);

static bool buildSliceUpdate(ProgramBuilder &b) {
  Value whole = b.canNest() ? b.pickShaped(isSliceable) : nullptr;
  if (!whole)
    return false;
  SharedSlice slice = drawOrRepeatSlice(b, b.getForm(whole));
  Value part = buildUpdate(b, defineSlice(b, whole, slice));
  defineInsertion(b, part, whole, *slice);
  return true;
}
static const OpGenerator sliceUpdate("slice-update", {0.5, 4},
                                     buildSliceUpdate);

/// Covers a tensor with two slices, as empty-tensor elimination expects.
static bool buildAssembly(ProgramBuilder &b) {
  Value like = b.pickShaped(canSplitRows);
  if (!like)
    return false;
  const Form &form = b.getForm(like);
  const Dim &rows = form.dims[0];
  int64_t cut = b.choices.between(1, rows.size.min() - 1);
  SmallVector<SharedSlice, 2> slices = {
      getBand(b, form, 0, b.getIndexAttr(0), PerInput(cut)),
      getBand(b, form, 0, b.getIndexAttr(cut),
              {rows.size - cut, rows.isDynamic})};
  b.choices.shuffle(slices);
  Value whole = drawDestination(b, form, /*isRead=*/false);
  for (const SharedSlice &slice : slices) {
    Value part = b.choices.chance(0.5)
                     ? b.obtain(slice->part)
                     : buildUpdate(b, drawDestination(b, slice->part,
                                                      /*isRead=*/false));
    whole = defineInsertion(b, part, whole, *slice).value;
  }
  b.getFact(whole).isDefined = true;
  return true;
}
static const OpGenerator assembly("slice-assembly", {0.25, 3}, buildAssembly);

static Fact &defineCast(ProgramBuilder &b, Value source, Value operand,
                        const Form &form) {
  Fact &fact = b.defineView(tensor::CastOp::create(b, form.getType(), operand),
                            source, form);
  fact.origin = Origin::Cast;
  return fact;
}

static bool isUniform(const Dim &dim) { return dim.size.isUniform(); }

static bool canCast(const Form &form) {
  return llvm::any_of(form.dims, isUniform);
}

/// `form` with some static sizes made dynamic, or the other way round.
static Form drawCastForm(ProgramBuilder &b, Form form) {

  bool isChanged = false;
  for (Dim &dim : llvm::make_filter_range(form.dims, isUniform))
    if (!std::exchange(isChanged, true) || b.choices.chance(0.5))
      dim.isDynamic = !dim.isDynamic;
  return form;
}

static bool buildCast(ProgramBuilder &b) {
  Value source = pickViewed(b, canCast);
  if (!source)
    return false;
  defineCast(b, source, source, drawCastForm(b, b.getForm(source)));
  return true;
}
static const OpGenerator castOp("tensor.cast", {0.3, 4}, buildCast);

static Value buildCastTo(ProgramBuilder &b, const Form &form) {
  if (!canCast(form))
    return nullptr;
  Form from = drawCastForm(b, form);
  Value source = b.pick([&](const Fact &fact) { return fact.form == from; });
  if (!source)
    source =
        b.makeNew(from, [](Origin origin) { return origin != Origin::Cast; });
  return tensor::CastOp::create(b, form.getType(), source);
}
static const OpGenerator castAsOperand("cast-as-operand", {0.6, 0.5},
                                       buildCastTo, Origin::Cast);

static Value buildUnranked(ProgramBuilder &b, Value source) {
  return tensor::CastOp::create(
      b, UnrankedTensorType::get(b.getForm(source).element), source);
}

static bool buildUnrankedCast(ProgramBuilder &b) {
  Value source = b.pickShaped();
  defineCast(b, source, buildUnranked(b, source), b.getForm(source));
  return true;
}
static const OpGenerator unrankedCast("unranked-cast", {0.03, 2},
                                      buildUnrankedCast);

static bool buildRank(ProgramBuilder &b) {
  b.defineScalar(tensor::RankOp::create(b, buildUnranked(b, b.pickShaped())));
  return true;
}
static const OpGenerator rank("tensor.rank", {0.04, 2}, buildRank);

/// Puts dimensions `axis` and `axis + 1` of a tensor of `rank` in one group.
static SmallVector<ReassociationIndices> groupPair(int64_t rank, int64_t axis) {
  SmallVector<ReassociationIndices> groups;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (dim != axis + 1)
      groups.emplace_back();
    groups.back().push_back(dim);
  }
  return groups;
}

static bool buildCollapseShape(ProgramBuilder &b) {
  Value source =
      pickViewed(b, [](const Form &form) { return form.getRank() > 1; });
  if (!source)
    return false;
  Form form = b.getForm(source);
  unsigned axis = b.choices.below(form.getRank() - 1);
  SmallVector<ReassociationIndices> groups = groupPair(form.getRank(), axis);
  Dim outer = form.dims[axis], inner = form.dims[axis + 1];
  form.dims.erase(form.dims.begin() + axis);
  form.dims[axis] = {outer.size * inner.size,
                     outer.isDynamic || inner.isDynamic};
  b.defineView(
      tensor::CollapseShapeOp::create(b, form.getType(), source, groups),
      source, form);
  return true;
}
static const OpGenerator collapseShape("tensor.collapse_shape", {0.3, 3},
                                       buildCollapseShape);

static bool buildExpandShape(ProgramBuilder &b) {
  Value source = pickViewed(
      b, [](const Form &form) { return canSlice(form) && form.getRank() < 4; });
  if (!source)
    return false;
  Form form = b.getForm(source);
  unsigned axis = b.choices.below(form.getRank());
  Dim &split = form.dims[axis];
  int64_t factor = b.choices.between(2, 3);
  while (split.size / factor * factor != split.size)
    --factor;
  split.size = split.size / factor;
  form.dims.insert(form.dims.begin() + axis + b.choices.below(2),
                   PerInput(factor));
  b.defineView(tensor::ExpandShapeOp::create(b, form.getType(), source,
                                             groupPair(form.getRank(), axis),
                                             getSizes(b, form)),
               source, form);
  return true;
}
static const OpGenerator expandShape("tensor.expand_shape", {0.3, 3},
                                     buildExpandShape);

/// Collapses a tensor with one element to rank 0, or expands one of rank 0.
static bool buildUnitReshape(ProgramBuilder &b) {
  Value source =
      pickViewed(b, [](const Form &form) { return form.hasElements(); });
  if (!source)
    return false;
  const Form &whole = b.getForm(source);
  Form form = whole.withDims(
      Dims(whole.getRank() ? 0 : b.choices.between(1, 2), PerInput(1)));
  ArrayRef<ReassociationIndices> noGroups;
  if (whole.getRank() == 0) {
    b.defineView(tensor::ExpandShapeOp::create(b, form.getType(), source,
                                               noGroups, getSizes(b, form)),
                 source, form);
    return true;
  }
  Form unit = whole.withDims(Dims(whole.getRank(), PerInput(1)));
  if (whole != unit)
    source = defineSlice(b, source, drawSlice(b, whole, unit));
  b.defineView(
      tensor::CollapseShapeOp::create(b, form.getType(), source, noGroups),
      source, form);
  return true;
}
static const OpGenerator unitReshape("reshape-rank-0", {0.06, 2},
                                     buildUnitReshape);

static bool buildReshape(ProgramBuilder &b) {
  Value source = b.pickShaped(isSliceable);
  if (!source)
    return false;
  Form form = b.getForm(source);
  if (b.choices.chance(0.5))
    form.dims = {Dim(form.getNumElements(), !form.isStatic())};
  else
    b.choices.shuffle(form.dims);
  SmallVector<Value> sizes;
  for (const Dim &dim : form.dims)
    sizes.push_back(getIndex(b, dim.size));
  Value shape = tensor::FromElementsOp::create(b, sizes);
  b.defineView(tensor::ReshapeOp::create(b, form.getType(), source, shape),
               source, form);
  return true;
}
static const OpGenerator reshape("tensor.reshape", {0.15, 3}, buildReshape);
