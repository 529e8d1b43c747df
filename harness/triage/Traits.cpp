#include "harness/triage/Traits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracles/Datum.h"

using namespace bufsmith;
using namespace mlir;

/// The operand that `value` is an update of, or null.
static OpOperand *getDestination(Value value) {
  auto dps = value.getDefiningOp<DestinationStyleOpInterface>();
  if (!dps)
    return nullptr;
  unsigned position = cast<OpResult>(value).getResultNumber();
  return position < dps.getNumDpsInits() ? dps.getDpsInitOperand(position)
                                         : nullptr;
}

namespace {
/// Finds the values whose buffers a value may share if all goes in place.
class RootFinder {
public:
  DenseSet<Value> find(Value value) {
    roots.clear();
    visited.clear();
    worklist = {value};
    while (!worklist.empty()) {
      Value next = worklist.pop_back_val();
      size_t before = worklist.size();
      if (!visited.insert(next).second)
        continue;
      if (auto result = dyn_cast<OpResult>(next))
        follow(result);
      else
        follow(cast<BlockArgument>(next));
      if (worklist.size() == before)
        roots.insert(next);
    }
    return roots;
  }

private:
  void follow(BlockArgument argument) {
    for (BlockOperand &edge : argument.getOwner()->getUses())
      if (auto branch = dyn_cast<BranchOpInterface>(edge.getOwner()))
        if (Value passed = branch.getSuccessorOperands(
                edge.getOperandNumber())[argument.getArgNumber()])
          worklist.push_back(passed);
  }

  void follow(OpResult result) {
    Operation *op = result.getOwner();
    unsigned position = result.getResultNumber();
    if (OpOperand *destination = getDestination(result))
      return worklist.push_back(destination->get());
    if (isa<bufferization::AllocTensorOp, bufferization::ToTensorOp,
            tensor::PadOp, tensor::ConcatOp>(op))
      return;
    for (Value operand : op->getOperands())
      if (isBufferLike(operand.getType()))
        worklist.push_back(operand);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (!block.empty() &&
            block.back().getNumOperands() == op->getNumResults() &&
            isBufferLike(block.back().getOperand(position).getType()))
          worklist.push_back(block.back().getOperand(position));
  }

  DenseSet<Value> roots, visited;
  SmallVector<Value> worklist;
};
} // namespace

static void add(Traits &traits, Trait::Kind kind, const Twine &text) {
  traits.insert({kind, text.str()});
}

/// The roots of each buffer among `values`, so a shared one comes twice.
static SmallVector<Value> listRoots(ValueRange values) {
  RootFinder finder;
  SmallVector<Value> roots;
  for (Value value : values)
    if (isBufferLike(value.getType()))
      llvm::append_range(roots, finder.find(value));
  return roots;
}

static bool shareBuffer(ValueRange values) {
  SmallVector<Value> roots = listRoots(values);
  return DenseSet<Value>(llvm::from_range, roots).size() < roots.size();
}

static bool isReadOnly(Value root) {
  auto wrapped = root.getDefiningOp<bufferization::ToTensorOp>();
  return wrapped ? !wrapped.getWritable()
                 : isa_and_present<arith::ConstantOp, ml_program::GlobalLoadOp>(
                       root.getDefiningOp());
}

static bool isOutside(Value value, Operation *op) {
  return !op->isAncestor(value.getParentRegion()->getParentOp());
}

/// Adds the traits of an op that hands values out of a loop or a function.
static void addExitTraits(Operation *exit, const Twine &subject,
                          Traits &traits) {
  DenseSet<Value> seen;
  for (Value root : listRoots(exit->getOperands())) {
    // Which of its results alias its arguments is worked out for a callee apart
    // from all else.
    bool isArgument = isa<func::ReturnOp>(exit) && isa<BlockArgument>(root);
    if (!seen.insert(root).second)
      add(traits, Trait::HandsOutTwice,
          subject + (isArgument ? " an argument twice" : " one buffer twice"));
    if (isReadOnly(root))
      add(traits, Trait::HandsOutConstant, subject + " a constant");
    if (isa<scf::WhileOp>(exit->getParentOp()) && isa<scf::YieldOp>(exit) &&
        isa<TensorType>(root.getType()) && isOutside(root, exit->getParentOp()))
      add(traits, Trait::WhileYieldsOuter, subject + " an outer tensor");
  }
}

namespace {
/// By root, the blocks that have it as an argument, in regions of several.
using Receivers = DenseMap<Value, SmallPtrSet<Block *, 2>>;
} // namespace

static Receivers findReceivers(ModuleOp module) {
  Receivers receivers;
  module.walk([&](Block *block) {
    if (!block->getParent()->hasOneBlock())
      for (Value root : listRoots(block->getArguments()))
        receivers[root].insert(block);
  });
  return receivers;
}

/// Adds the traits of an op that may write the tensors among `operands`.
static void addWriteTraits(Operation *writer, ValueRange operands,
                           const Receivers &receivers, Traits &traits) {
  for (Value root : listRoots(operands)) {
    if (!isa<TensorType>(root.getType()))
      continue;
    for (Block *block : receivers.lookup(root))
      if (Operation *user = block->getParent()->findAncestorOpInRegion(*writer);
          user && user->getBlock() != block)
        add(traits, Trait::WritesInLaterBlock,
            "a block writes the argument of another");
    for (Operation *op = writer->getParentOp(); isOutside(root, op);
         op = op->getParentOp()) {
      if (isa<scf::ForOp, scf::WhileOp>(op)) {
        if (llvm::is_contained(listRoots(op->getOperands()), root))
          add(traits, Trait::BodyWritesInit,
              "the body of " + op->getName().getStringRef() +
                  " writes the tensor that is its init");
      } else if (isa<linalg::LinalgOp>(op)) {
        add(traits, Trait::BodyWritesOuter,
            "the body of a linalg op writes an outer tensor");
      } else if (isa<LoopLikeOpInterface, tensor::GenerateOp, tensor::PadOp>(
                     op) &&
                 !isa<scf::ForallOp>(op)) {
        add(traits, Trait::BodyWritesOuter,
            "the body of " + op->getName().getStringRef() +
                " writes an outer tensor");
      }
    }
  }
}

/// Whether `value` is the result of a cast, updated in place or not.
static bool isCast(Value value) {
  while (OpOperand *destination = getDestination(value))
    value = destination->get();
  return isa_and_present<tensor::CastOp>(value.getDefiningOp());
}

static void addCallTraits(CallOpInterface call, Traits &traits) {
  if (auto direct = dyn_cast<func::CallOp>(call.getOperation());
      direct &&
      direct.getCallee() == call->getParentOfType<func::FuncOp>().getName())
    add(traits, Trait::Recursion, "a function calls itself");
  if (shareBuffer(call.getArgOperands()))
    add(traits, Trait::PassesTwice, "a call passes one buffer twice");
}

static void addBranchTraits(Operation *exit, Traits &traits) {
  Block *block = exit->getBlock();
  if (SmallPtrSet<Block *, 4>(llvm::from_range, exit->getSuccessors()).size() <
      exit->getNumSuccessors())
    add(traits, Trait::SameSuccessor, "a branch has one successor twice");
  if (exit->getNumSuccessors() > 0 && block->isReachable(block))
    add(traits, Trait::BlockLoop, "blocks form a loop");
  if (!block->isEntryBlock() && block->hasNoPredecessors())
    add(traits, Trait::UnreachableBlock, "a block is unreachable");
}

Traits bufsmith::findTraits(ModuleOp module) {
  DenseSet<StringRef> callees;
  module.walk([&](func::CallOp call) { callees.insert(call.getCallee()); });
  module.walk([&](func::ConstantOp name) { callees.insert(name.getValue()); });
  Receivers receivers = findReceivers(module);
  Traits traits;
  module.getBody()->walk([&](Operation *op) {
    if (!op->getParentOfType<func::FuncOp>())
      return;
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      addCallTraits(call, traits);
      addWriteTraits(op, call.getArgOperands(), receivers, traits);
    }
    if (auto dps = dyn_cast<DestinationStyleOpInterface>(op))
      addWriteTraits(op, dps.getDpsInits(), receivers, traits);
    if (auto exposure = dyn_cast<bufferization::ToBufferOp>(op);
        exposure && !exposure.getReadOnly())
      addWriteTraits(op, exposure.getTensor(), receivers, traits);
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
      addWriteTraits(op, loop.getInits(), receivers, traits);
      if (shareBuffer(loop.getInits()))
        add(traits, Trait::PassesTwice,
            op->getName().getStringRef() + " starts with one buffer twice");
    }
    if (!op->hasTrait<OpTrait::IsTerminator>())
      return;
    addBranchTraits(op, traits);
    Operation *parent = op->getParentOp();
    if (isa<LoopLikeOpInterface>(parent))
      addExitTraits(op, parent->getName().getStringRef() + " yields", traits);
    if (!isa<func::ReturnOp>(op) ||
        !callees.contains(cast<func::FuncOp>(parent).getName()))
      return;
    addExitTraits(op, "a callee returns", traits);
    if (llvm::any_of(op->getOperands(), isCast))
      add(traits, Trait::ReturnsCast, "a callee returns a cast");
  });
  return traits;
}

bool bufsmith::returnsBorrowedMemref(ModuleOp module) {
  RootFinder finder;
  bool found = false;
  module.walk([&](func::CallOp call) {
    auto callee = module.lookupSymbol<func::FuncOp>(call.getCallee());
    for (auto exit : callee.getOps<func::ReturnOp>())
      for (Value operand : exit.getOperands())
        if (isa<BaseMemRefType>(operand.getType()))
          for (Value root : finder.find(operand))
            found |= isa<BlockArgument>(root) ||
                     root.getDefiningOp<memref::GetGlobalOp>();
  });
  return found;
}
