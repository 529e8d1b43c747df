// Stores the actions, and defines those that many dialects share.

#include "oracles/interpreter/Semantics.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

using namespace mlir;

namespace bufsmith::interpreter {

namespace {
struct Registry {
  llvm::StringMap<Action> byName;
  /// A quicker way to those of `byName` that have been used.
  llvm::DenseMap<TypeID, const Action *> byId;
  std::deque<std::pair<bool (*)(Operation *), Action>> byPredicate;
};
} // namespace

static Registry &getRegistry() {
  static Registry registry;
  return registry;
}

Semantics::Semantics(StringRef opName, Action action) {
  getRegistry().byName[opName] = std::move(action);
}

Semantics::Semantics(bool (*appliesTo)(Operation *), Action action) {
  getRegistry().byPredicate.emplace_back(appliesTo, std::move(action));
}

const Action *findAction(Operation *op) {
  Registry &registry = getRegistry();
  // All ops that are not registered share one ID.
  TypeID id = op->getName().getTypeID();
  if (const Action *known = registry.byId.lookup(id))
    return known;
  auto named = registry.byName.find(op->getName().getStringRef());
  if (named != registry.byName.end()) {
    if (op->isRegistered())
      registry.byId[id] = &named->second;
    return &named->second;
  }
  for (const auto &[appliesTo, action] : registry.byPredicate)
    if (appliesTo(op))
      return &action;
  return nullptr;
}

void yieldOperands(Machine &m, Operation *op) { m.yield(op->getOperands()); }

void forwardOperands(Machine &m, Operation *op) {
  m.giveAll(m.take(op->getOperands()));
}

void runRegion(Machine &m, Region &region) {
  Slots values;
  if (m.run(region, values))
    m.giveAll(std::move(values));
}

void runOnlyRegion(Machine &m, Operation *op) {
  runRegion(m, op->getRegion(0));
}

void doNothing(Machine &m, Operation *op) {}

} // namespace bufsmith::interpreter
