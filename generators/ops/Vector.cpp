// Generators for the ops that move elements between tensors and vectors.

#include "generators/OpGenerator.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace bufsmith;
using namespace mlir;

static const Feature lowerRank("transfer-lower-rank", {0.55, 0.7});
static const Feature permuted("transfer-permuted", {0.4, 0.5});
static const Feature broadcasting("transfer-broadcast", {0.3, 0.5});
static const Feature overhanging("transfer-out-of-bounds", {0.25, 0.4});
static const Feature maskOperand("transfer-masked", {0.3, 0.4});
static const Feature maskRegion("vector.mask", {0.12, 0.5});

namespace {

/// The part of a tensor that a transfer touches.
struct Transfer {
  VectorType type;
  SmallVector<Value> indices;
  AffineMap map;
  SmallVector<bool> inBounds;
  Value mask;
  bool isMaskedByRegion = false;
  bool coversAll = true;

  Value getMaskOperand() const { return isMaskedByRegion ? nullptr : mask; }
};

} // namespace

/// Vectors of `i1` are packed in memory, unlike buffers of it.
static bool canTransfer(const Form &form) {
  return form.hasElements() && form.getRank() > 0 && !form.element.isInteger(1);
}

static Value drawMask(ProgramBuilder &b, VectorType type) {
  SmallVector<Value> bounds;
  for (int64_t size : type.getShape())
    bounds.push_back(drawIndex(b, size));
  return vector::CreateMaskOp::create(b, type.clone(b.getI1Type()), bounds);
}

static Transfer drawTransfer(ProgramBuilder &b, const Form &form) {
  unsigned rank = form.getRank();
  if (rank > 1 && b.swarm.takes(lowerRank))
    rank = b.choices.between(1, rank - 1);
  Transfer transfer;
  SmallVector<int64_t> shape;
  SmallVector<unsigned> axes;
  bool isWide = b.choices.chance(0.5);
  for (auto [axis, dim] : llvm::enumerate(form.dims)) {
    int64_t width = 1;
    PerInput room = dim.size - 1;
    if (axis + rank >= form.getRank()) {
      width = isWide ? dim.size.min() : b.choices.between(1, dim.size.min());
      if (transfer.inBounds.emplace_back(!b.swarm.takes(overhanging)))
        room = dim.size - width;
      else
        width += b.choices.below(2);
      shape.push_back(width);
      axes.push_back(axis);
    }
    transfer.coversAll &= dim.size == width && room == 0;
    transfer.indices.push_back(isWide && b.choices.chance(0.8)
                                   ? getIndexConstant(b, 0)
                                   : drawIndex(b, room));
  }
  // A mask follows the order of the tensor, not of the vector.
  transfer.isMaskedByRegion = b.swarm.takes(maskRegion);
  if (transfer.isMaskedByRegion || b.swarm.takes(maskOperand)) {
    transfer.mask = drawMask(b, VectorType::get(shape, form.element));
    transfer.coversAll = false;
  }
  if (rank > 1 && b.swarm.takes(permuted)) {
    std::swap(shape[0], shape[1]);
    std::swap(axes[0], axes[1]);
    std::swap(transfer.inBounds[0], transfer.inBounds[1]);
  }
  transfer.type = VectorType::get(shape, form.element);
  transfer.map = AffineMap::getMultiDimMapWithTargets(form.getRank(), axes,
                                                      b.getContext());
  return transfer;
}

static Value finishTransfer(ProgramBuilder &b, Operation *op,
                            const Transfer &transfer) {
  if (transfer.isMaskedByRegion)
    op = vector::maskOperation(b, op, transfer.mask);
  return op->getResult(0);
}

static void defineElementOf(ProgramBuilder &b, Value vector) {
  SmallVector<int64_t> position;
  for (int64_t size : cast<VectorType>(vector.getType()).getShape())
    position.push_back(b.choices.below(size));
  b.defineScalar(vector::ExtractOp::create(b, vector, position));
}

/// A vector to write: part of a tensor, a constant or a broadcast.
static Value drawVector(ProgramBuilder &b, VectorType type) {
  Value source = b.pick([&](const Fact &fact) {
    return canTransfer(fact.form) && fact.form.getRank() >= type.getRank() &&
           fact.form.element == type.getElementType();
  });
  if (source && b.choices.chance(0.5))
    return vector::TransferReadOp::create(
        b, type, source, drawPosition(b, b.getForm(source)),
        b.obtainScalar(type.getElementType()));
  if (b.choices.chance(0.6))
    return b.getConstant(b.makeData(type));
  return vector::BroadcastOp::create(b, type,
                                     b.obtainScalar(type.getElementType()));
}

static bool buildTransferRead(ProgramBuilder &b) {
  Value source = b.pickShaped(canTransfer);
  if (!source)
    return false;
  const Form &form = b.getForm(source);
  Transfer transfer = drawTransfer(b, form);
  if (!transfer.mask && b.swarm.takes(broadcasting)) {
    SmallVector<int64_t> shape = {2};
    llvm::append_range(shape, transfer.type.getShape());
    transfer.type = VectorType::get(shape, form.element);
    transfer.map = transfer.map.insertResult(b.getAffineConstantExpr(0), 0);
    transfer.inBounds.insert(transfer.inBounds.begin(), true);
  }
  auto read = vector::TransferReadOp::create(
      b, transfer.type, source, transfer.indices, transfer.map,
      b.obtainScalar(form.element), transfer.getMaskOperand(),
      b.getBoolArrayAttr(transfer.inBounds));
  defineElementOf(b, finishTransfer(b, read, transfer));
  return true;
}
static const OpGenerator transferRead("vector.transfer_read", {0.15, 3},
                                      buildTransferRead);

static bool buildTransferWrite(ProgramBuilder &b) {
  Value destination = b.pickShaped(canTransfer);
  if (!destination)
    return false;
  const Form &form = b.getForm(destination);
  Transfer transfer = drawTransfer(b, form);
  // A masked op is refused unless it can write in place.
  bool isPrivate = transfer.isMaskedByRegion && b.choices.chance(0.9);
  if (isPrivate)
    destination = buildFilled(b, form);
  else if (transfer.coversAll && b.choices.chance(0.5))
    destination = drawDestination(b, form, /*isRead=*/false);
  auto write = vector::TransferWriteOp::create(
      b, destination.getType(), drawVector(b, transfer.type), destination,
      transfer.indices, transfer.map, transfer.getMaskOperand(),
      b.getBoolArrayAttr(transfer.inBounds));
  Value result = finishTransfer(b, write, transfer);
  if (isPrivate)
    b.define(result, form);
  else
    b.defineUpdate(result, destination);
  return true;
}
static const OpGenerator transferWrite("vector.transfer_write", {0.22, 6},
                                       buildTransferWrite);

/// Calls `build` with the operands of a gather or scatter over distinct
/// elements of a tensor of rank 1.
static bool withLanes(ProgramBuilder &b,
                      function_ref<void(Value base, Value start, Value offsets,
                                        Value mask, Value vector)>
                          build) {
  Value base = b.pickShaped([](const Form &form) {
    return canTransfer(form) && form.getRank() == 1;
  });
  if (!base)
    return false;
  const Form &form = b.getForm(base);
  auto offsets = llvm::to_vector(llvm::seq<int32_t>(form.dims[0].size.min()));
  b.choices.shuffle(offsets);
  offsets.resize(b.choices.between(1, offsets.size()));
  auto type = VectorType::get(offsets.size(), form.element);
  build(base, getIndexConstant(b, 0),
        b.getConstant(b.getI32VectorAttr(offsets)), drawMask(b, type),
        drawVector(b, type));
  return true;
}

static bool buildGather(ProgramBuilder &b) {
  return withLanes(
      b, [&](Value base, Value start, Value offsets, Value mask, Value other) {
        defineElementOf(
            b, vector::GatherOp::create(b, cast<VectorType>(other.getType()),
                                        base, start, offsets, mask, other));
      });
}
static const OpGenerator gather("vector.gather", {0.03, 3}, buildGather);

static bool buildScatter(ProgramBuilder &b) {
  return withLanes(
      b, [&](Value base, Value start, Value offsets, Value mask, Value stored) {
        auto op = vector::ScatterOp::create(b, base.getType(), base, start,
                                            offsets, mask, stored);
        b.defineUpdate(op.getResult(), base);
      });
}
static const OpGenerator scatter("vector.scatter", {0.03, 3}, buildScatter);
