#include "harness/worker/Feedback.h"

#include "harness/Program.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/DJB.h"

using namespace bufsmith;
using namespace mlir;

static StringRef getName(Operation *op) { return op->getName().getStringRef(); }

/// The op that defines `value`, or whose block has it as an argument.
static StringRef getProducer(Value value) {
  Operation *definition = value.getDefiningOp();
  return getName(definition ? definition
                            : value.getParentRegion()->getParentOp());
}

static StringRef describeCount(size_t count) {
  return count == 0 ? "0" : count == 1 ? "1" : count == 2 ? "2" : "many";
}

void Feedback::note(std::initializer_list<StringRef> words) {
  uint32_t hash = 5381;
  for (StringRef word : words)
    hash = llvm::djbHash(word, hash * 33);
  seen.push_back(hash);
}

void Feedback::beforePass(const PassStep &step, ModuleOp module) {
  opCounts.clear();
  module.walk([&](Operation *op) { ++opCounts[op->getName()]; });
  if (step.name != bufferizePass)
    return;

  sites.clear();
  module.getBody()->walk([&](Operation *op) {
    Site site{getName(op), getName(op->getParentOp())};
    for (Value operand : op->getOperands()) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      site.producers.push_back(getProducer(operand));
      for (Operation *user : operand.getUsers())
        if (user != op && getLine(user->getLoc()) > getLine(op->getLoc()))
          site.readers.push_back(getName(user));
    }
    if (!site.producers.empty())
      sites.try_emplace(getLine(op->getLoc()), std::move(site));
  });
}

/// An op that went out of place left an allocation with its own location.
void Feedback::noteDecisions(ModuleOp module) {
  DenseSet<unsigned> allocated, copied;
  module.walk([&](Operation *op) {
    if (isa<memref::AllocOp>(op))
      allocated.insert(getLine(op->getLoc()));
    else if (isa<memref::CopyOp>(op))
      copied.insert(getLine(op->getLoc()));
  });
  for (auto &[line, site] : sites) {
    StringRef decision = !allocated.contains(line) ? "in place"
                         : copied.contains(line)   ? "copied"
                                                   : "new buffer";
    note({decision, site.name, "in", site.parent});
    for (auto [position, producer] : llvm::enumerate(site.producers))
      note({decision, site.name, describeCount(position), producer});
    if (allocated.contains(line))
      for (StringRef reader : site.readers)
        note({"conflict", site.name, reader});
  }
}

void Feedback::noteDeallocations(ModuleOp module) {
  module.walk([&](bufferization::DeallocOp dealloc) {
    StringRef end = getName(&dealloc->getBlock()->back());
    note({"dealloc", describeCount(dealloc.getMemrefs().size()),
          describeCount(dealloc.getRetained().size()),
          getName(dealloc->getParentOp()), end});
    for (Value condition : dealloc.getConditions())
      note(
          {"ownership", end,
           matchPattern(condition, m_One()) ? "true" : getProducer(condition)});
    for (Value retained : dealloc.getRetained())
      note({"retained", end, getProducer(retained)});
  });
}

void Feedback::afterPass(const PassStep &step, ModuleOp module) {
  module.walk([&](Operation *op) { --opCounts[op->getName()]; });
  for (auto [name, lost] : opCounts)
    if (lost != 0)
      note({step.name, lost > 0 ? "removes" : "adds", name.getStringRef()});
  if (step.name == bufferizePass)
    noteDecisions(module);
  noteDeallocations(module);
}

/// Ownership shows as the condition of a free or of a clone.
void Feedback::noteChoice(Operation *op, bool taken) {
  if (!choices[taken].insert(op).second)
    return;
  for (Region &region : op->getRegions())
    for (Operation &guarded : region.getOps())
      if (isa<memref::DeallocOp, bufferization::CloneOp>(guarded))
        note({taken ? "owned" : "borrowed", getName(&guarded),
              getProducer(op->getOperand(0)),
              getProducer(guarded.getOperand(0)), getName(op->getParentOp())});
}

std::vector<unsigned> Feedback::take() {
  llvm::sort(seen);
  seen.erase(llvm::unique(seen), seen.end());
  return std::move(seen);
}
