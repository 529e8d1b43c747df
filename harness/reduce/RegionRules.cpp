// Reduction rules for ops with regions.

#include "harness/reduce/Rules.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/PatternMatch.h"

using namespace bufsmith;
using namespace mlir;

/// What `block` hands on, less the condition of a `scf.while`.
static ValueRange getYielded(Block &block) {
  if (auto condition = dyn_cast<scf::ConditionOp>(block.back()))
    return condition.getArgs();
  return block.back().getOperands();
}

/// What the shared outputs of a parallel loop are after this one trip.
static SmallVector<Value> serializeInserts(scf::ForallOp forall) {
  SmallVector<Value> outputs(forall.getRegionOutArgs());
  OpBuilder builder(forall.getTerminator());
  for (auto insert : forall.getTerminator()
                         .getBody()
                         ->getOps<tensor::ParallelInsertSliceOp>()) {
    Value &output =
        outputs[cast<BlockArgument>(insert.getDest()).getArgNumber() -
                forall.getRank()];
    output = tensor::InsertSliceOp::create(
        builder, insert.getLoc(), insert.getSource(), output,
        insert.getMixedOffsets(), insert.getMixedSizes(),
        insert.getMixedStrides());
  }
  return outputs;
}

/// Moves the body of the copy of `block` in front of its op, and updates
/// `carried` from the values that go in to those that come out.
static bool spliceOnce(Block &block, SmallVector<Value> &carried,
                       Draft &draft) {
  Block *copy = draft.at(&block);
  Operation *op = copy->getParentOp();
  size_t others = copy->getNumArguments() -
                  std::min<size_t>(carried.size(), copy->getNumArguments());
  SmallVector<Value> arguments;
  for (BlockArgument argument : block.getArguments()) {
    size_t i = argument.getArgNumber();
    bool isCarried =
        i >= others && carried[i - others].getType() == argument.getType();
    arguments.push_back(isCarried ? carried[i - others]
                                  : draft.makeLiteral(argument, op));
    if (!arguments.back())
      return false;
  }

  auto forall = dyn_cast<scf::ForallOp>(op);
  carried =
      forall ? serializeInserts(forall) : SmallVector<Value>(getYielded(*copy));
  copy->back().erase();
  for (auto [argument, value] : llvm::zip(copy->getArguments(), arguments)) {
    argument.replaceAllUsesWith(value);
    llvm::replace(carried, Value(argument), value);
  }
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         copy->getOperations());
  return true;
}

/// Replaces `op` by one pass through `blocks`.
static bool hoist(Operation *op, ArrayRef<Block *> blocks, Draft &draft) {
  Operation *copy = draft.at(op);
  SmallVector<Value> carried;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(copy))
    llvm::append_range(carried, loop.getInits());
  for (Block *block : blocks)
    if (!spliceOnce(*block, carried, draft))
      return false;

  for (auto [result, value] : llvm::zip(copy->getResults(), carried)) {
    auto tensorType = dyn_cast<RankedTensorType>(result.getType());
    OpBuilder builder(copy);
    if (value.getType() == result.getType())
      result.replaceAllUsesWith(value);
    else if (tensorType && tensorType.hasStaticShape() &&
             tensorType.getElementType() == value.getType())
      result.replaceAllUsesWith(tensor::SplatOp::create(
          builder, op->getLoc(), tensorType, value, ValueRange()));
  }
  return removeWithLiterals(op, draft);
}

/// Replaces a loop by its first trip and then its last, for a fault that one
/// trip hands to the next.
static bool hoistTwice(Operation *op, Block &body, Draft &draft) {
  auto loop = cast<LoopLikeOpInterface>(draft.at(op));
  IRMapping firstTrip;
  firstTrip.map(loop.getRegionIterArgs(), loop.getInits());
  for (BlockArgument argument : body.getArguments())
    if (!firstTrip.contains(draft.at(argument))) {
      Value literal = draft.makeLiteral(argument, loop);
      if (!literal)
        return false;
      firstTrip.map(draft.at(argument), literal);
    }
  OpBuilder builder(loop);
  for (Operation &nested : draft.at(&body)->without_terminator())
    builder.clone(nested, firstTrip);
  for (auto [init, yielded] :
       llvm::zip(loop.getInitsMutable(), loop.getYieldedValues()))
    init.set(firstTrip.lookupOrDefault(yielded));
  draft.prefersLastValues = true;
  return hoist(op, &body, draft);
}

/// Makes the blocks of `op` blocks of the function around it.
static bool hoistBlocks(scf::ExecuteRegionOp op) {
  IRRewriter rewriter(op);
  Block *before = op->getBlock(), *after = before->splitBlock(op);
  for (Value result : op.getResults())
    result.replaceAllUsesWith(
        after->addArgument(result.getType(), op.getLoc()));
  for (auto yield :
       llvm::make_early_inc_range(op.getRegion().getOps<scf::YieldOp>())) {
    rewriter.setInsertionPoint(yield);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, after,
                                              yield.getOperands());
  }
  rewriter.setInsertionPointToEnd(before);
  cf::BranchOp::create(rewriter, op.getLoc(), &op.getRegion().front());
  rewriter.inlineRegionBefore(op.getRegion(), after);
  op.erase();
  return true;
}

void bufsmith::hoistRegions(Operation *op, const Specimen &, Edits &edits) {
  if (!op->getParentOfType<func::FuncOp>() ||
      op->hasTrait<OpTrait::IsTerminator>())
    return;
  SmallVector<Block *> blocks;
  for (Region &region : op->getRegions())
    if (region.hasOneBlock() && region.front().mightHaveTerminator())
      blocks.push_back(&region.front());
  for (Block *block : blocks)
    for (bool lastTrip : {false, true})
      edits.push_back([=](Draft &draft) {
        draft.prefersLastValues = lastTrip;
        return (!lastTrip || block->getNumArguments() > 0) &&
               hoist(op, block, draft);
      });
  if (auto wrapper = dyn_cast<scf::ExecuteRegionOp>(op);
      wrapper && blocks.empty())
    edits.push_back(
        [=](Draft &draft) { return hoistBlocks(draft.at(wrapper)); });
  if (isa<scf::ForOp>(op))
    edits.push_back(
        [=](Draft &draft) { return hoistTwice(op, *blocks.front(), draft); });
  if (isa<scf::WhileOp>(op))
    edits.push_back([=](Draft &draft) { return hoist(op, blocks, draft); });
}

/// Replaces `op` by one without the result `position`, which has no use.
static void eraseResult(Operation *op, unsigned position) {
  BitVector erased(op->getNumResults());
  erased.set(position);
  IRRewriter(op->getContext()).eraseOpResults(op, erased);
}

/// Makes the loop-carried value `position` keep its initial value.
static void pinToInit(MutableOperandRange inits, Block &body,
                      unsigned position) {
  unsigned argument = body.getNumArguments() - inits.size() + position;
  body.getArgument(argument).replaceAllUsesWith(inits[position].get());
  body.eraseArgument(argument);
  inits.erase(position);
}

static bool dropResult(Operation *op, unsigned position, Draft &draft) {
  Operation *copy = draft.at(op);
  Value result = copy->getResult(position);
  if (auto loop = dyn_cast<scf::ForOp>(copy)) {
    result.replaceAllUsesWith(loop.getInitArgs()[position]);
    loop.getBody()->back().eraseOperand(position);
    pinToInit(loop.getInitArgsMutable(), *loop.getBody(), position);
  } else if (auto forall = dyn_cast<scf::ForallOp>(copy)) {
    result.replaceAllUsesWith(forall.getOutputs()[position]);
    forall.getTerminator().walk([&](tensor::ParallelInsertSliceOp insert) {
      if (insert.getDest() == forall.getRegionOutArgs()[position])
        insert.erase();
    });
    pinToInit(forall.getOutputsMutable(), *forall.getBody(), position);
  } else if (!result.use_empty()) {
    return false;
  } else if (auto loop = dyn_cast<scf::WhileOp>(copy)) {
    Value argument = loop.getAfterArguments()[position];
    Value literal = draft.makeLiteral(
        cast<scf::WhileOp>(op).getAfterArguments()[position], copy);
    if (!literal)
      return false;
    argument.replaceAllUsesWith(literal);
    loop.getAfterBody()->eraseArgument(position);
    loop.getConditionOp().getArgsMutable().erase(position);
  } else {
    for (Region &region : copy->getRegions())
      for (Block &block : region)
        if (block.getNumSuccessors() == 0 &&
            block.back().getNumOperands() == copy->getNumResults())
          block.back().eraseOperand(position);
  }
  eraseResult(copy, position);
  return true;
}

void bufsmith::dropCarriedValues(Operation *op, const Specimen &,
                                 Edits &edits) {
  if (op->getNumRegions() == 0)
    return;
  for (unsigned i = 0; i < op->getNumResults(); ++i)
    edits.push_back([=](Draft &draft) { return dropResult(op, i, draft); });
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    for (unsigned i = 0; i < loop.getInits().size(); ++i)
      edits.push_back([=](Draft &draft) {
        scf::WhileOp copy = draft.at(loop);
        copy.getYieldOp()->eraseOperand(i);
        pinToInit(copy.getInitsMutable(), *copy.getBeforeBody(), i);
        return true;
      });
}

/// Moves the ops of `from` to `into`, which then yields `yielded`.
static void moveBody(Block &from, Block &into, ValueRange yielded) {
  into.clear();
  OpBuilder builder = OpBuilder::atBlockEnd(&into);
  scf::YieldOp::create(builder, from.back().getLoc(), yielded);
  from.back().erase();
  into.getOperations().splice(into.begin(), from.getOperations());
}

/// Rebuilds `op` as an `scf.if` that takes the region `taken`.
static bool convertToIf(Operation *op, unsigned taken, unsigned other,
                        Draft &draft) {
  Operation *copy = draft.at(op);
  OpBuilder builder(copy);
  Value condition = draft.makeScalar(builder.getI1Type(), 1, copy);
  auto branch = scf::IfOp::create(builder, op->getLoc(), op->getResultTypes(),
                                  condition, /*withElseRegion=*/true);
  Block &thenBody = copy->getRegion(taken).front();
  Region elseCopy;
  IRMapping mapping;
  copy->getRegion(other).cloneInto(&elseCopy, mapping);
  moveBody(thenBody, *branch.thenBlock(), getYielded(thenBody));
  moveBody(elseCopy.front(), *branch.elseBlock(), getYielded(elseCopy.front()));
  copy->replaceAllUsesWith(branch);
  copy->erase();
  return true;
}

/// Rebuilds the loop `op` as an `scf.for` that runs its regions `trips` times.
static bool convertToFor(Operation *op, int trips, Draft &draft) {
  Operation *copy = draft.at(op);
  OpBuilder builder(copy);
  Type index = builder.getIndexType();
  SmallVector<Value> inits;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(copy))
    llvm::append_range(inits, loop.getInits());
  Value zero = draft.makeScalar(index, 0, copy);
  Value count = draft.makeScalar(index, trips, copy);
  Value one = draft.makeScalar(index, 1, copy);
  auto loop =
      scf::ForOp::create(builder, op->getLoc(), zero, count, one, inits);
  for (auto [result, value] : llvm::zip(copy->getResults(), loop.getResults()))
    if (result.getType() == value.getType())
      result.replaceAllUsesWith(value);
  if (!copy->use_empty())
    return false;

  loop.getBody()->clear();
  copy->moveBefore(loop.getBody(), loop.getBody()->end());
  SmallVector<Value> carried(loop.getRegionIterArgs());
  for (Region &region : op->getRegions())
    if (!spliceOnce(region.front(), carried, draft))
      return false;
  copy->erase();
  builder.setInsertionPointToEnd(loop.getBody());
  carried.resize(std::min(carried.size(), inits.size()));
  scf::YieldOp::create(builder, op->getLoc(), carried);
  return true;
}

/// A fault that any branch or any loop shows should come out with the same one.
void bufsmith::simplifyRegionOp(Operation *op, const Specimen &, Edits &edits) {
  if (op->getNumRegions() == 0 || isa<scf::IfOp, scf::ForOp>(op) ||
      !op->getParentOfType<func::FuncOp>() ||
      op->hasTrait<OpTrait::IsTerminator>() ||
      !llvm::all_of(op->getRegions(), [](Region &region) {
        return region.hasOneBlock() && region.front().mightHaveTerminator();
      }))
    return;

  unsigned count = op->getNumRegions();
  if (op->getRegion(0).getNumArguments() == 0 && !isa<scf::WhileOp>(op)) {
    for (unsigned i = 0; i < count; ++i)
      edits.push_back([=](Draft &draft) {
        return convertToIf(op, i, (i + 1) % count, draft);
      });
    return;
  }
  for (int trips : {2, 1, 0})
    edits.push_back(
        [=](Draft &draft) { return convertToFor(op, trips, draft); });
}

/// So should a fault that any linalg op shows.
void bufsmith::generalizeLinalgOp(Operation *op, const Specimen &,
                                  Edits &edits) {
  if (!isa<linalg::LinalgOp>(op) || isa<linalg::GenericOp, linalg::FillOp>(op))
    return;
  edits.push_back([=](Draft &draft) {
    auto named = cast<linalg::LinalgOp>(draft.at(op));
    IRRewriter rewriter(named);
    auto generic = linalg::GenericOp::create(
        rewriter, op->getLoc(), op->getResultTypes(), named.getDpsInputs(),
        named.getDpsInits(), named.getIndexingMapsArray(),
        named.getIteratorTypesArray());
    generic.getRegion().takeBody(named->getRegion(0));
    rewriter.replaceOp(named, generic);
    return true;
  });
}
