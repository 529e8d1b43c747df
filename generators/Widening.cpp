#include "generators/Widening.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace bufsmith;
using namespace mlir;

static const Feature passedDynamic("passed-as-dynamic", {0.08, 0.4});
static const Feature passedUnranked("passed-as-unranked", {0.03, 0.3});

namespace {

/// Operands, and the values that they become. All have one type.
struct Channel {
  SmallVector<OpOperand *> senders;
  SmallVector<Value> receivers;
};

class ChannelFinder {
public:
  std::vector<Channel> find(ModuleOp module);

private:
  using Operands = MutableArrayRef<OpOperand>;

  /// Adds a channel for each position in the lists.
  void add(ArrayRef<Operands> senders, ArrayRef<ValueRange> receivers);
  void addFunction(func::FuncOp function);
  void addBlock(Block &block);
  void addOp(Operation *op);

  std::vector<Channel> channels;
  llvm::StringMap<SmallVector<func::CallOp>> calls;
  llvm::StringSet<> calledIndirectly;
};

} // namespace

void ChannelFinder::add(ArrayRef<Operands> senders,
                        ArrayRef<ValueRange> receivers) {
  if (senders.empty() || receivers.empty())
    return;
  for (auto [position, type] : llvm::enumerate(receivers[0].getTypes())) {
    if (!isa<ShapedType>(type))
      continue;
    Channel &channel = channels.emplace_back();
    for (Operands operands : senders)
      channel.senders.push_back(&operands[position]);
    for (ValueRange values : receivers)
      channel.receivers.push_back(values[position]);
  }
}

template <typename Terminator>
static SmallVector<MutableArrayRef<OpOperand>> getExits(Operation *op) {
  SmallVector<MutableArrayRef<OpOperand>> exits;
  for (Region &region : op->getRegions())
    for (Terminator terminator : region.getOps<Terminator>())
      exits.push_back(terminator->getOpOperands());
  return exits;
}

void ChannelFinder::addFunction(func::FuncOp function) {
  if (function.isExternal() || calledIndirectly.contains(function.getName()))
    return;
  SmallVector<Operands> arguments;
  SmallVector<ValueRange> results;
  for (func::CallOp call : calls.lookup(function.getName())) {
    arguments.push_back(call->getOpOperands());
    results.push_back(call.getResults());
  }
  // An attribute may fix a layout, which needs a rank.
  if (!function.getArgAttrs())
    add(arguments, {function.getArguments()});
  add(getExits<func::ReturnOp>(function), results);
}

void ChannelFinder::addBlock(Block &block) {
  SmallVector<Operands> edges;
  for (BlockOperand &edge : block.getUses())
    edges.push_back(cast<BranchOpInterface>(edge.getOwner())
                        .getSuccessorOperands(edge.getOperandNumber())
                        .getMutableForwardedOperands());
  add(edges, {block.getArguments()});
}

void ChannelFinder::addOp(Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](func::FuncOp function) { addFunction(function); })
      .Case([&](arith::SelectOp) {
        Operands operands = op->getOpOperands();
        add({operands.slice(1, 1), operands.slice(2, 1)}, {op->getResults()});
      })
      .Case<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(
          [&](Operation *) {
            add(getExits<scf::YieldOp>(op), {op->getResults()});
          })
      .Case([&](scf::ForOp loop) {
        add({loop.getInitsMutable(), getExits<scf::YieldOp>(op)[0]},
            {loop.getRegionIterArgs(), loop.getResults()});
      })
      .Case([&](scf::WhileOp loop) {
        add({op->getOpOperands(), getExits<scf::YieldOp>(op)[0]},
            {loop.getBeforeArguments()});
        add({loop.getConditionOp()->getOpOperands().drop_front()},
            {loop.getAfterArguments(), loop.getResults()});
      });
}

std::vector<Channel> ChannelFinder::find(ModuleOp module) {
  module.walk(
      [&](func::CallOp call) { calls[call.getCallee()].push_back(call); });
  module.walk(
      [&](func::ConstantOp op) { calledIndirectly.insert(op.getValue()); });
  module.walk([&](Operation *op) { addOp(op); });
  module.walk([&](Block *block) { addBlock(*block); });
  return std::move(channels);
}

static Type drawWiderType(Swarm &swarm, ShapedType type) {
  Type element = type.getElementType();
  if (swarm.takes(passedUnranked))
    return isa<TensorType>(type)
               ? Type(UnrankedTensorType::get(element))
               : UnrankedMemRefType::get(element, Attribute());
  if (swarm.takes(passedDynamic))
    return type.clone(
        SmallVector<int64_t>(type.getRank(), ShapedType::kDynamic));
  return type;
}

static Operation *buildCast(ProgramBuilder &b, Type type, Value value) {
  if (isa<TensorType>(type))
    return tensor::CastOp::create(b, type, value);
  return memref::CastOp::create(b, type, value);
}

void bufsmith::widenPassedTypes(ProgramBuilder &b) {
  if (!b.swarm.allows(passedDynamic) && !b.swarm.allows(passedUnranked))
    return;
  Choices::Record record(b.choices, 8);
  for (Channel &channel : ChannelFinder().find(b.module)) {
    auto narrow = cast<ShapedType>(channel.receivers[0].getType());
    Type wide = drawWiderType(b.swarm, narrow);
    if (wide == narrow)
      continue;
    for (OpOperand *sender : channel.senders) {
      b.setInsertionPoint(sender->getOwner());
      sender->set(buildCast(b, wide, sender->get())->getResult(0));
    }
    for (Value receiver : channel.receivers) {
      receiver.setType(wide);
      b.setInsertionPointAfterValue(receiver);
      Operation *back = buildCast(b, narrow, receiver);
      receiver.replaceAllUsesExcept(back->getResult(0), back);
    }
  }
  for (Function &function : b.functions) {
    func::FuncOp op = function.op;
    func::ReturnOp exit = *op.getOps<func::ReturnOp>().begin();
    op.setType(b.getFunctionType(op.front().getArgumentTypes(),
                                 exit.getOperandTypes()));
  }
}
