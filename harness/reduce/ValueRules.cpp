// Reduction rules that take out single ops and uses.

#include "harness/reduce/Rules.h"
#include "harness/triage/Cause.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace bufsmith;
using namespace mlir;

static bool isRemovable(Operation *op) {
  return op->getParentOfType<func::FuncOp>() &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

/// The operands of the type of `result`, its destination first.
static SmallVector<Value> getStandIns(OpResult result) {
  Operation *op = result.getOwner();
  SetVector<Value> standIns;
  if (auto dps = dyn_cast<DestinationStyleOpInterface>(op))
    if (result.getResultNumber() < dps.getNumDpsInits())
      standIns.insert(dps.getTiedOpOperand(result)->get());
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    if (result.getResultNumber() < loop.getInits().size())
      standIns.insert(loop.getInits()[result.getResultNumber()]);
  standIns.insert_range(op->getOperands());
  standIns.remove_if(
      [&](Value value) { return value.getType() != result.getType(); });
  return SmallVector<Value>(standIns.takeVector());
}

bool bufsmith::removeWithLiterals(Operation *op, Draft &draft) {
  if (!isRemovable(op))
    return false;
  Operation *copy = draft.at(op);
  for (auto [result, copied] :
       llvm::zip(op->getResults(), copy->getResults())) {
    if (copied.use_empty())
      continue;
    SmallVector<Value> standIns;
    if (isBufferLike(result.getType()))
      standIns = getStandIns(copied);
    Value standIn =
        standIns.empty() ? draft.makeLiteral(result, copy) : standIns.front();
    if (!standIn)
      return false;
    copied.replaceAllUsesWith(standIn);
  }
  copy->erase();
  return true;
}

void bufsmith::removeOp(Operation *op, const Specimen &, Edits &edits) {
  if (isRemovable(op))
    edits.push_back(
        [=](Draft &draft) { return removeWithLiterals(op, draft); });
}

/// A few values of `type` that `op` can see, arguments first.
static SmallVector<Value> findVisibleValues(Operation *op, Type type) {
  constexpr size_t maxValues = 3;
  SmallVector<Value> values;
  for (Operation *at = op; !isa<func::FuncOp>(at); at = at->getParentOp()) {
    SmallVector<Value> here(at->getBlock()->getArguments());
    for (Operation &earlier :
         llvm::make_range(at->getBlock()->begin(), at->getIterator()))
      llvm::append_range(here, earlier.getResults());
    values.insert(values.begin(), here.begin(), here.end());
  }
  llvm::erase_if(values, [&](Value value) { return value.getType() != type; });
  if (values.size() > maxValues)
    values.erase(values.begin() + maxValues - 1, values.end() - 1);
  return values;
}

/// A number that differs from those that earlier edits brought in.
static int getMarker(const Specimen &specimen) {
  return 70 + static_cast<int>(countOps(*specimen.module) % 50);
}

/// Proposes that `replace` puts each simpler value in place of `value`.
/// Literals and `alternatives` must be visible at `place`.
static void proposeReplacements(Value value, Operation *place,
                                ArrayRef<Value> alternatives,
                                const Specimen &specimen, Edits &edits,
                                std::function<void(Draft &, Value)> replace) {
  for (Value alternative : alternatives)
    edits.push_back([=](Draft &draft) {
      replace(draft, draft.at(alternative));
      return true;
    });
  for (Literal kind : getLiteralKinds(value, specimen))
    edits.push_back([=](Draft &draft) {
      Value literal = draft.makeLiteral(value, draft.at(place), kind);
      if (literal)
        replace(draft, literal);
      return static_cast<bool>(literal);
    });
  // A computed element often matters only by differing from the others.
  if (Type type = value.getType(); type.isIntOrFloat() && !type.isInteger(1))
    edits.push_back([=](Draft &draft) {
      replace(draft, draft.makeScalar(type, getMarker(draft.original),
                                      draft.at(place)));
      return true;
    });
}

void bufsmith::forwardResults(Operation *op, const Specimen &specimen,
                              Edits &edits) {
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    // Two arguments may do for one another.
    for (auto [i, later] : llvm::enumerate(function.getArguments()))
      for (Value earlier : function.getArguments().take_front(i))
        if (function == specimen.entry &&
            earlier.getType() == later.getType() &&
            (isBufferLike(later.getType()) || i < 8))
          edits.push_back([=](Draft &draft) {
            draft.at(later).replaceAllUsesWith(draft.at(earlier));
            return true;
          });
    return;
  }
  if (!isRemovable(op))
    return;
  for (OpResult result : op->getResults()) {
    if (result.use_empty())
      continue;
    SmallVector<Value> alternatives = getStandIns(result);
    llvm::append_range(alternatives, findVisibleValues(op, result.getType()));
    proposeReplacements(result, op, alternatives, specimen, edits,
                        [=](Draft &draft, Value value) {
                          draft.at(result).replaceAllUsesWith(value);
                        });
  }
}

/// Frees one use at a time, of a value that something else still needs.
void bufsmith::replaceOperands(Operation *op, const Specimen &specimen,
                               Edits &edits) {
  if (!op->getParentOfType<func::FuncOp>())
    return;
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    auto result = dyn_cast<OpResult>(value);
    if (result ? value.hasOneUse() || isPlainOp(result.getOwner())
               : cast<BlockArgument>(value).getOwner() ==
                     &specimen.entry->getRegion(0).front())
      continue;
    // The terminator of a parallel loop holds nothing but its inserts.
    Operation *place = op->getParentOp()->hasTrait<OpTrait::IsTerminator>()
                           ? op->getParentOp()
                           : op;
    unsigned position = operand.getOperandNumber();
    proposeReplacements(value, place,
                        result ? getStandIns(result) : SmallVector<Value>(),
                        specimen, edits, [=](Draft &draft, Value value) {
                          draft.at(op)->setOperand(position, value);
                        });
  }
}

/// The indices of the first or the last element of `buffer`.
static SmallVector<Value> makeIndices(Value buffer, bool last, Operation *user,
                                      Draft &draft) {
  auto type = cast<ShapedType>(buffer.getType());
  const Datum *recalled = draft.original.recall(buffer);
  SmallVector<Value> indices;
  for (int64_t size : recalled ? ArrayRef(recalled->shape) : type.getShape())
    indices.push_back(draft.makeScalar(IndexType::get(type.getContext()),
                                       last && size > 0 ? size - 1 : 0, user));
  return indices;
}

static Value buildRead(Value buffer, bool last, Operation *user, Draft &draft) {
  SmallVector<Value> indices = makeIndices(buffer, last, user, draft);
  OpBuilder builder(user);
  if (isa<TensorType>(buffer.getType()))
    return tensor::ExtractOp::create(builder, user->getLoc(), draft.at(buffer),
                                     indices);
  return memref::LoadOp::create(builder, user->getLoc(), draft.at(buffer),
                                indices);
}

/// Gives the written tensor, or null for a memref.
static Value buildWrite(Value element, Value buffer, bool last, Operation *user,
                        Draft &draft) {
  SmallVector<Value> indices = makeIndices(buffer, last, user, draft);
  OpBuilder builder(user);
  if (isa<TensorType>(buffer.getType()))
    return tensor::InsertOp::create(builder, user->getLoc(), element,
                                    draft.at(buffer), indices);
  memref::StoreOp::create(builder, user->getLoc(), element, draft.at(buffer),
                          indices);
  return nullptr;
}

/// `element` as a vector, if that is what the first of `types` is.
static Value spreadOver(TypeRange types, Value element, Operation *user) {
  if (types.empty() || !isa<VectorType>(types.front()))
    return element;
  OpBuilder builder(user);
  return vector::BroadcastOp::create(builder, user->getLoc(), types.front(),
                                     element);
}

/// The ranked buffers that `op` uses, those that its regions capture included.
static SmallVector<Value> getBuffersUsed(Operation *op) {
  SetVector<Value> buffers;
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    for (Value operand : llvm::reverse(nested->getOperands()))
      if (isa<RankedTensorType, MemRefType>(operand.getType()) &&
          getElementTypeOrSelf(operand).isIntOrIndexOrFloat() &&
          !op->isAncestor(operand.getParentRegion()->getParentOp()))
        buffers.insert(operand);
  });
  constexpr size_t maxBuffers = 4;
  return SmallVector<Value>(buffers.getArrayRef().take_front(maxBuffers));
}

/// Most ops in a failing program matter only because they read or write a
/// buffer. One element's worth does as well, and shows that the op is innocent.
void bufsmith::simplifyOp(Operation *op, const Specimen &specimen,
                          Edits &edits) {
  if (!isRemovable(op) || (isPlainOp(op) && !isa<linalg::FillOp>(op)))
    return;
  int marker = getMarker(specimen);
  SmallVector<Value> buffers = getBuffersUsed(op);
  // Puts `value` in place of the first result of its type that has a use.
  auto finish = [=](Draft &draft, Value value) {
    for (Value result : draft.at(op)->getResults()) {
      if (value && result.getType() == value.getType() && !result.use_empty()) {
        result.replaceAllUsesWith(value);
        break;
      }
    }
    return removeWithLiterals(op, draft);
  };

  for (Value buffer : buffers) {
    Type element = getElementTypeOrSelf(buffer);
    for (bool last : {false, true}) {
      edits.push_back([=](Draft &draft) {
        Value read = buildRead(buffer, last, draft.at(op), draft);
        return finish(draft,
                      spreadOver(op->getResultTypes(), read, draft.at(op)));
      });
      edits.push_back([=](Draft &draft) {
        Operation *copy = draft.at(op);
        return finish(draft, buildWrite(draft.makeScalar(element, marker, copy),
                                        buffer, last, copy, draft));
      });
    }
    // Shows a write that is repeated on its own result.
    edits.push_back([=](Draft &draft) {
      Operation *copy = draft.at(op);
      Value old = buildRead(buffer, /*last=*/false, copy, draft);
      OpBuilder builder(copy);
      Value twice =
          isa<FloatType>(element)
              ? Value(arith::AddFOp::create(builder, op->getLoc(), old, old))
              : Value(arith::AddIOp::create(builder, op->getLoc(), old, old));
      return finish(draft, buildWrite(twice, buffer, false, copy, draft));
    });
    for (Value operand : op->getOperands())
      if (auto lanes = dyn_cast<VectorType>(operand.getType()))
        edits.push_back([=](Draft &draft) {
          Operation *copy = draft.at(op);
          OpBuilder builder(copy);
          Value lane = vector::ExtractOp::create(
              builder, op->getLoc(), draft.at(operand),
              SmallVector<int64_t>(lanes.getRank(), 0));
          return finish(draft, buildWrite(lane, buffer, false, copy, draft));
        });
    edits.push_back([=](Draft &draft) {
      Operation *copy = draft.at(op);
      Value value = draft.makeScalar(element, marker, copy);
      OpBuilder builder(copy);
      auto fill = linalg::FillOp::create(builder, op->getLoc(), value,
                                         draft.at(buffer));
      return finish(draft, fill.getNumResults() ? fill.getResult(0) : Value());
    });

    // Reads one buffer and writes another, or a new one.
    SmallVector<Value> targets = buffers;
    llvm::append_range(targets, op->getResults());
    for (Value target : targets) {
      if (target == buffer || getElementTypeOrSelf(target) != element ||
          !isa<RankedTensorType, MemRefType>(target.getType()))
        continue;
      for (bool last : {false, true})
        edits.push_back([=](Draft &draft) {
          Operation *copy = draft.at(op);
          // An op that only aliases the buffer leaves the read to its user.
          if (last && target.getDefiningOp() == op && op->hasOneUse())
            copy = draft.at(*op->user_begin());
          Value read = buildRead(buffer, last, copy, draft);
          if (target.getDefiningOp() != op)
            return finish(draft, buildWrite(read, target, last, copy, draft));
          auto type = dyn_cast<RankedTensorType>(target.getType());
          OpBuilder builder(copy);
          return type && type.hasStaticShape() &&
                 finish(draft,
                        tensor::SplatOp::create(builder, op->getLoc(), type,
                                                read, ValueRange()));
        });
    }
  }
}

/// Gives an op that hands on buffers a twin of one that has other uses too.
void bufsmith::unshareOperands(Operation *op, const Specimen &specimen,
                               Edits &edits) {
  if (!isa<func::CallOp, LoopLikeOpInterface>(op) &&
      !op->hasTrait<OpTrait::IsTerminator>())
    return;
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    if (!isBufferLike(value.getType()) || value.hasOneUse())
      continue;
    unsigned position = operand.getOperandNumber();
    auto replace = [=](Draft &draft, Value twin) {
      draft.at(op)->setOperand(position, twin);
    };
    proposeReplacements(value, op, {}, specimen, edits, replace);
    if (Operation *source = value.getDefiningOp(); source && isPlainOp(source))
      edits.push_back([=](Draft &draft) {
        Operation *copy = draft.at(source);
        replace(draft, OpBuilder(copy).clone(*copy)->getResult(
                           cast<OpResult>(value).getResultNumber()));
        return true;
      });
  }
}

void bufsmith::dropAttributes(Operation *op, const Specimen &, Edits &edits) {
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    edits.push_back([=](Draft &draft) {
      draft.at(op)->removeDiscardableAttr(attribute.getName());
      return true;
    });
  // Some mean nothing unless other ops have them too.
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    edits.push_back([=](Draft &draft) {
      draft.copy.module->walk([&](Operation *any) {
        any->removeDiscardableAttr(attribute.getName());
      });
      return true;
    });
  for (StringAttr flag : getFlags(op))
    edits.push_back([=](Draft &draft) {
      draft.at(op)->setInherentAttr(flag, nullptr);
      return true;
    });
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op);
      transfer && transfer.getMask())
    edits.push_back([=](Draft &draft) {
      llvm::TypeSwitch<Operation *>(draft.at(op))
          .Case<vector::TransferReadOp, vector::TransferWriteOp>(
              [](auto copy) { copy.getMaskMutable().clear(); });
      return true;
    });
  auto function = dyn_cast<func::FuncOp>(op);
  // What an external function says of its arguments is a promise that our
  // runtime keeps.
  if (!function || function.isExternal())
    return;
  for (unsigned i = 0; i < function.getNumArguments(); ++i)
    for (NamedAttribute attribute :
         function_interface_impl::getArgAttrs(function, i))
      edits.push_back([=](Draft &draft) {
        draft.at(function).removeArgAttr(i, attribute.getName());
        return true;
      });
}
