#include "generators/Slice.h"

#include "generators/Indices.h"
#include "generators/Operands.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace bufsmith;
using namespace mlir;

static const Feature staticOffset("slice-static-offset", {0.5, 0.5});
static const Feature dynamicSize("slice-dynamic-size", {0.25, 0.4});
static const Feature strided("slice-strided", {0.3, 0.6});
static const Feature rankReducing("slice-rank-reducing", {0.4, 0.5});
// MLIR's lowering to LLVM mishandles some of these.
static const Feature stridedRankReducing("slice-strided-rank-reducing",
                                         {0.02, 1});

/// The sizes of `part` in the dimensions of `whole`, with ones for those that
/// it lacks.
static std::optional<Dims> fitDims(const Form &whole, const Form &part) {
  Dims sizes;
  ArrayRef<Dim> left = part.dims;
  for (const Dim &dim : whole.dims) {
    if (!left.empty() && left.front().size.isAtMost(dim.size))
      sizes.push_back(left.consume_front());
    else
      sizes.emplace_back(1);
  }
  return left.empty() ? std::optional(sizes) : std::nullopt;
}

bool bufsmith::canSlice(const Form &whole) {
  return whole.hasElements() && whole.getRank() > 0;
}

bool bufsmith::canSplitRows(const Form &whole) {
  return canSlice(whole) && whole.dims[0].size.min() > 1;
}

bool bufsmith::canSlice(const Form &whole, const Form &part) {
  return canSlice(whole) && whole.kind == part.kind &&
         whole.element == part.element && whole.isFrozen == part.isFrozen &&
         fitDims(whole, part);
}

static SharedSlice placeSlice(ProgramBuilder &b, const Form &whole,
                              const Form &part, ArrayRef<Dim> sizes) {
  auto slice = std::make_shared<Slice>(whole, part);
  slice->part.isStrided = whole.isBuffer();
  const Feature &striding =
      part.getRank() < whole.getRank() ? stridedRankReducing : strided;
  for (auto [dim, size] : llvm::zip_equal(whole.dims, sizes)) {
    PerInput steps = (size.size - 1).atLeast(0);
    int64_t stride = 1;
    if ((steps * 2 + 1).isAtMost(dim.size) && b.swarm.takes(striding))
      stride = 2;
    PerInput room = dim.size - 1 - steps * stride;
    if (room.max() == 0 ? b.choices.chance(0.8) : b.swarm.takes(staticOffset))
      slice->offsets.push_back(
          b.getIndexAttr(b.choices.between(0, room.min())));
    else
      slice->offsets.push_back(drawIndex(b, room));
    slice->sizes.push_back(getSize(b, size));
    slice->strides.push_back(
        getSize(b, {stride, stride > 1 && b.choices.chance(0.3)}));
  }
  return slice;
}

SharedSlice bufsmith::drawSlice(ProgramBuilder &b, const Form &whole,
                                const Form &part) {
  return placeSlice(b, whole, part, *fitDims(whole, part));
}

SharedSlice bufsmith::drawSlice(ProgramBuilder &b, const Form &whole) {
  if (b.choices.chance(0.5))
    if (Value like = b.pickAny([&](const Fact &fact) {
          return fact.form.getRank() == whole.getRank() && fact.form != whole &&
                 canSlice(whole, fact.form);
        }))
      return drawSlice(b, whole, b.getForm(like));

  Dims sizes, kept;
  for (const Dim &dim : whole.dims) {
    if (b.choices.chance(0.4) && b.swarm.takes(rankReducing)) {
      sizes.emplace_back(1);
      continue;
    }
    if (b.swarm.takes(dynamicSize))
      sizes.emplace_back(PerInput::from([&](unsigned input) {
                           return b.choices.between(1, dim.size[input]);
                         }),
                         /*isDynamic=*/true);
    else if (b.choices.chance(0.25))
      sizes.push_back(dim);
    else
      sizes.emplace_back(b.choices.between(1, dim.size.min()));
    kept.push_back(sizes.back());
  }
  return placeSlice(b, whole, whole.withDims(kept), sizes);
}

SharedSlice bufsmith::getBand(ProgramBuilder &b, const Form &whole,
                              unsigned axis, OpFoldResult offset, Dim size) {
  auto slice = std::make_shared<Slice>(whole, whole);
  slice->part.dims[axis] = size;
  slice->part.isStrided = whole.isBuffer();
  slice->offsets.assign(whole.getRank(), b.getIndexAttr(0));
  slice->offsets[axis] = offset;
  slice->sizes = getSizes(b, slice->part);
  slice->strides.assign(whole.getRank(), b.getIndexAttr(1));
  return slice;
}

Value bufsmith::buildSlice(ProgramBuilder &b, Value whole, const Slice &slice) {
  Type type = slice.part.getType();
  if (slice.part.isTensor())
    return tensor::ExtractSliceOp::create(b, cast<RankedTensorType>(type),
                                          whole, slice.offsets, slice.sizes,
                                          slice.strides);
  MemRefType viewType = memref::SubViewOp::inferRankReducedResultType(
      cast<MemRefType>(type).getShape(), cast<MemRefType>(whole.getType()),
      slice.offsets, slice.sizes, slice.strides);
  Value view = memref::SubViewOp::create(b, viewType, whole, slice.offsets,
                                         slice.sizes, slice.strides);
  return castBuffer(b, view, slice.part);
}

Value bufsmith::defineSlice(ProgramBuilder &b, Value whole,
                            const SharedSlice &slice) {
  Fact &fact = b.defineView(buildSlice(b, whole, *slice), whole, slice->part);
  fact.slice = slice;
  fact.whole = whole;
  return fact.value;
}

Fact &bufsmith::defineInsertion(ProgramBuilder &b, Value part, Value whole,
                                const Slice &slice) {
  Fact &fact = b.defineUpdate(
      tensor::InsertSliceOp::create(b, part, whole, slice.offsets, slice.sizes,
                                    slice.strides),
      whole);
  fact.isDefined = b.getFact(whole).isDefined;
  return fact;
}

Value bufsmith::buildUpdate(ProgramBuilder &b, Value part) {
  const Fact &start = b.getFact(part);
  Value latest = part;
  for (int count = b.choices.between(1, 3); count > 0; --count) {
    b.addStatement(latest);
    for (const Fact *fact : b.getScope().getOpenValues().take_back(3))
      if (fact->form == start.form && fact->isDefined &&
          fact->value.use_empty())
        latest = fact->value;
    if (!b.hasBudget())
      break;
  }
  if (latest != part || (start.isDefined && b.choices.chance(0.2)))
    return latest;
  bool keepsRest =
      start.isDefined && start.form.hasElements() && b.choices.chance(0.6);
  return b
      .defineUpdate(keepsRest ? buildElementWrite(b, part)
                              : buildFill(b, part, start.form),
                    part)
      .value;
}
