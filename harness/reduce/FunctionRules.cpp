// Reduction rules for functions, calls and branches between blocks.

#include "harness/reduce/Rules.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace bufsmith;
using namespace mlir;

static bool eraseResults(func::FuncOp function, const BitVector &erased) {
  IRRewriter rewriter(function.getContext());
  for (func::CallOp call : findCalls(function)) {
    for (unsigned i : erased.set_bits())
      if (!call.getResult(i).use_empty())
        return false;
    rewriter.eraseOpResults(call, erased);
  }
  for (auto exit : function.getOps<func::ReturnOp>())
    exit->eraseOperands(erased);
  return succeeded(function.eraseResults(erased));
}

void bufsmith::dropFunctionResults(Operation *op, const Specimen &,
                                   Edits &edits) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function || function.isExternal())
    return;
  unsigned count = function.getNumResults();
  for (unsigned width = count; width > 0;
       width = width == 1 ? 0 : (width + 1) / 2)
    for (unsigned start = 0; start < count; start += width)
      edits.push_back([=](Draft &draft) {
        BitVector erased(count);
        erased.set(start, std::min(start + width, count));
        return eraseResults(draft.at(function), erased);
      });
}

/// Has the entry return a value that one of its results was made from, which
/// frees all that lies between the two.
void bufsmith::observeEarlier(Operation *op, const Specimen &specimen,
                              Edits &edits) {
  auto exit = dyn_cast<func::ReturnOp>(op);
  if (!exit || exit->getParentOp() != specimen.entry)
    return;
  for (auto [position, returned] : llvm::enumerate(exit.getOperands())) {
    Operation *producer = returned.getDefiningOp();
    if (!producer)
      continue;
    SetVector<Value> sources;
    getUsedValuesDefinedAbove(producer->getRegions(), sources);
    sources.insert_range(producer->getOperands());
    for (Value source : sources) {
      if (!source.getDefiningOp() && !isBufferLike(source.getType()))
        continue;
      edits.push_back([=](Draft &draft) {
        func::FuncOp entry = draft.copy.entry;
        for (auto other : entry.getOps<func::ReturnOp>()) {
          Value value = other == draft.at(exit)
                            ? draft.at(source)
                            : draft.makeLiteral(source, other);
          if (!value)
            return false;
          other.setOperand(position, value);
        }
        entry.setType(entry.getFunctionType().clone(
            entry.getArgumentTypes(), draft.at(exit).getOperandTypes()));
        return true;
      });
    }
  }
}

void bufsmith::dropFunctionArguments(Operation *op, const Specimen &specimen,
                                     Edits &edits) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function || function.isExternal() || function == specimen.entry)
    return;
  for (BlockArgument argument : function.getArguments())
    edits.push_back([=](Draft &draft) {
      func::FuncOp copy = draft.at(function);
      if (!argument.use_empty()) {
        Value literal = draft.makeLiteral(argument, &copy.front().front());
        if (!literal)
          return false;
        draft.at(argument).replaceAllUsesWith(literal);
      }
      for (func::CallOp call : findCalls(copy))
        call->eraseOperand(argument.getArgNumber());
      return succeeded(copy.eraseArgument(argument.getArgNumber()));
    });
}

/// Makes `callee` the entry, with what it was first called with as the input.
static bool promoteToEntry(func::FuncOp callee, Draft &draft) {
  draft.copy.input.clear();
  for (Value argument : callee.getArguments()) {
    const Datum *recalled = draft.original.recall(argument);
    if (!recalled)
      return false;
    draft.copy.input.push_back(recalled->toAttribute());
  }
  draft.copy.entry = draft.at(callee);
  draft.copy.entry.setPublic();
  return true;
}

void bufsmith::inlineCall(Operation *op, const Specimen &specimen,
                          Edits &edits) {
  if (auto indirect = dyn_cast<func::CallIndirectOp>(op))
    edits.push_back([=](Draft &draft) {
      PatternRewriter rewriter(op->getContext());
      rewriter.setInsertionPoint(draft.at(op));
      return succeeded(
          func::CallIndirectOp::canonicalize(draft.at(indirect), rewriter));
    });
  auto call = dyn_cast<func::CallOp>(op);
  auto callee = call ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                           op, call.getCalleeAttr())
                     : nullptr;
  if (!callee || callee.isExternal() || callee->isAncestor(op))
    return;
  edits.push_back([=](Draft &draft) { return promoteToEntry(callee, draft); });
  edits.push_back([=](Draft &draft) {
    InlinerInterface inliner(op->getContext());
    func::FuncOp target = draft.at(callee);
    if (failed(mlir::inlineCall(inliner, InlinerConfig().getCloneCallback(),
                                draft.at(call), target, &target.getBody())))
      return false;
    draft.at(call).erase();
    return true;
  });
}

static bool dropBlockArgument(BlockArgument argument, Draft &draft) {
  Block *block = draft.at(argument.getOwner());
  if (!argument.use_empty()) {
    Value literal = draft.makeLiteral(argument, &block->front());
    if (!literal)
      return false;
    draft.at(argument).replaceAllUsesWith(literal);
  }
  for (BlockOperand &edge : block->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    if (!branch)
      return false;
    branch.getSuccessorOperands(edge.getOperandNumber())
        .erase(argument.getArgNumber());
  }
  block->eraseArgument(argument.getArgNumber());
  return true;
}

static void followEdge(BranchOpInterface branch, unsigned edge) {
  IRRewriter(branch).replaceOpWithNewOp<cf::BranchOp>(
      branch, branch->getSuccessor(edge),
      branch.getSuccessorOperands(edge).getForwardedOperands());
}

/// Joins the blocks on both sides of `jump`, if nothing else leads there.
static bool joinNext(cf::BranchOp jump) {
  Block *block = jump->getBlock(), *target = jump.getDest();
  if (target == block || !target->getSinglePredecessor())
    return false;
  IRRewriter rewriter(jump.getContext());
  SmallVector<Value> operands = jump.getDestOperands();
  jump.erase();
  rewriter.mergeBlocks(target, block, operands);
  return true;
}

static void joinBlocks(Region &region) {
  for (Block &block : region)
    while (isa<cf::BranchOp>(block.back()) &&
           joinNext(cast<cf::BranchOp>(block.back())))
      ;
}

/// Returns in place of `branch`: what that passes on, or else literals.
static bool returnEarly(Operation *branch, Draft &draft) {
  auto function = dyn_cast<func::FuncOp>(branch->getParentOp());
  if (!function)
    return false;
  auto exits = function.getOps<func::ReturnOp>();
  if (exits.empty())
    return false;
  Operation *copy = draft.at(branch);
  SmallVector<Value> results;
  for (Value returned : (*exits.begin()).getOperands()) {
    auto passed = llvm::find(copy->getOperandTypes(), returned.getType());
    results.push_back(
        passed == copy->operand_type_end()
            ? draft.makeLiteral(returned, copy)
            : copy->getOperand(passed - copy->operand_type_begin()));
    if (!results.back())
      return false;
  }
  IRRewriter(copy).replaceOpWithNewOp<func::ReturnOp>(copy, results);
  return true;
}

void bufsmith::simplifyBranches(Operation *op, const Specimen &, Edits &edits) {
  auto eraseUnreachable = [](Draft &draft) {
    IRRewriter rewriter(draft.copy.entry.getContext());
    return succeeded(
        eraseUnreachableBlocks(rewriter, draft.copy.module->getBodyRegion()));
  };
  for (Region &region : op->getRegions()) {
    if (region.hasOneBlock() || region.empty())
      continue;
    edits.push_back(eraseUnreachable);
    for (Block &block : llvm::drop_begin(region))
      for (BlockArgument argument : block.getArguments())
        edits.push_back(
            [=](Draft &draft) { return dropBlockArgument(argument, draft); });
  }

  if (!isa<BranchOpInterface>(op))
    return;
  edits.push_back([=](Draft &draft) {
    if (!returnEarly(op, draft))
      return false;
    eraseUnreachable(draft);
    return true;
  });
  // The fault may need this branch, and yet not the jumps around it.
  if (auto jump = dyn_cast<cf::BranchOp>(op))
    edits.push_back([=](Draft &draft) { return joinNext(draft.at(jump)); });
  enum Tidying { JoinBlocks, EraseBlocks, KeepBlocks };
  for (unsigned edge = 0; edge < op->getNumSuccessors(); ++edge)
    for (Tidying tidying : {JoinBlocks, EraseBlocks, KeepBlocks})
      edits.push_back([=](Draft &draft) {
        Region &region = *draft.at(op)->getParentRegion();
        followEdge(cast<BranchOpInterface>(draft.at(op)), edge);
        if (tidying != KeepBlocks)
          eraseUnreachable(draft);
        if (tidying == JoinBlocks)
          joinBlocks(region);
        return true;
      });
}
