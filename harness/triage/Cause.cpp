#include "harness/triage/Cause.h"

#include "harness/Pipeline.h"
#include "harness/Program.h"
#include "harness/process/Watchdog.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracles/Reference.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufsmith;
using namespace mlir;

static constexpr StringLiteral loopSubject = "a loop yields";
static constexpr StringLiteral calleeSubject = "a callee returns";
static constexpr StringLiteral endlessRecursion = "endless recursion";
static constexpr StringLiteral lostData = "lost data";
static constexpr StringLiteral assertionMarker = "Assertion `";

bool bufsmith::isPlainOp(Operation *op) {
  if (isa<ModuleOp, func::FuncOp, tensor::ExtractOp, tensor::InsertOp,
          tensor::SplatOp, tensor::FromElementsOp, tensor::EmptyOp,
          linalg::FillOp, memref::AllocOp, memref::LoadOp, memref::StoreOp>(
          op) ||
      op->hasTrait<OpTrait::ConstantLike>())
    return true;
  if (op->hasTrait<OpTrait::IsTerminator>())
    return op->getNumSuccessors() == 0;
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::none_of(op->getOperandTypes(), isBufferLike) &&
         llvm::none_of(op->getResultTypes(), isBufferLike) &&
         op->getNumResults() > 0;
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
    if (auto dps = dyn_cast<DestinationStyleOpInterface>(op);
        dps && position < dps.getNumDpsInits())
      return worklist.push_back(dps.getDpsInits()[position]);
    if (isa<bufferization::AllocTensorOp, tensor::PadOp, tensor::ConcatOp>(op))
      return;
    for (Value operand : op->getOperands())
      if (isBufferLike(operand.getType()))
        worklist.push_back(operand);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (!block.empty() &&
            block.back().getNumOperands() == op->getNumResults())
          worklist.push_back(block.back().getOperand(position));
  }

  DenseSet<Value> roots, visited;
  SmallVector<Value> worklist;
};
} // namespace

/// Adds the traits of an op that hands `values` out of a loop or a function.
static void addExitTraits(Operation *exit, const Twine &subject,
                          Traits &traits) {
  RootFinder finder;
  DenseMap<Value, unsigned> exitsByRoot;
  for (Value operand : exit->getOperands()) {
    if (!isBufferLike(operand.getType()))
      continue;
    for (Value root : finder.find(operand)) {
      // Which of its results alias its arguments is worked out for a callee
      // apart from all else.
      bool isArgument = isa<func::ReturnOp>(exit) && isa<BlockArgument>(root);
      if (++exitsByRoot[root] == 2)
        traits.insert((subject + (isArgument ? " an argument twice"
                                             : " one buffer twice"))
                          .str());
      if (root.getDefiningOp<arith::ConstantOp>())
        traits.insert((subject + " a constant").str());
    }
  }
}

static void addBranchTraits(Operation *exit, Traits &traits) {
  Block *block = exit->getBlock();
  if (exit->getNumSuccessors() == 2 &&
      exit->getSuccessor(0) == exit->getSuccessor(1))
    traits.insert("a branch has one successor twice");
  if (exit->getNumSuccessors() > 0 && block->isReachable(block))
    traits.insert("blocks form a loop");
  if (!block->isEntryBlock() && block->hasNoPredecessors())
    traits.insert("a block is unreachable");
}

Traits bufsmith::findTraits(ModuleOp module) {
  DenseSet<StringRef> callees;
  Traits traits;
  module.walk([&](func::CallOp call) {
    callees.insert(call.getCallee());
    if (call.getCallee() == call->getParentOfType<func::FuncOp>().getName())
      traits.insert("a function calls itself");
  });
  module.getBody()->walk([&](Operation *op) {
    if (!op->hasTrait<OpTrait::IsTerminator>())
      return;
    Operation *parent = op->getParentOp();
    auto function = dyn_cast<func::FuncOp>(parent);
    addBranchTraits(op, traits);
    if (isa<LoopLikeOpInterface>(parent))
      addExitTraits(op, loopSubject, traits);
    else if (isa<func::ReturnOp>(op) && callees.contains(function.getName()))
      addExitTraits(op, calleeSubject, traits);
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

std::string bufsmith::generalize(StringRef message) {
  std::string general;
  int depth = 0;
  for (size_t i = 0; i < message.size(); ++i) {
    char c = message[i];
    if (c == '<') {
      ++depth;
    } else if (c == '>' && depth > 0) {
      depth -= message[i - 1] != '-';
    } else if (depth == 0 && (c == '@' || c == '%' || llvm::isDigit(c))) {
      while (i + 1 < message.size() &&
             (llvm::isAlnum(message[i + 1]) || message[i + 1] == '_'))
        ++i;
      general += '_';
    } else if (depth == 0) {
      general += c;
    }
  }
  return general.substr(0, 160);
}

std::string bufsmith::getSymptom(const Outcome &outcome) {
  constexpr size_t telling = 48;
  if (outcome.verdict == Verdict::InvalidIr)
    return generalize(outcome.detail).substr(0, telling);
  // A lost copy leaves new memory as it was; a missed alias changes old data.
  if (outcome.verdict == Verdict::WrongResult &&
      (StringRef(outcome.detail).contains("uninitialised") ||
       StringRef(outcome.detail).contains("undefined")))
    return lostData.str();
  if (outcome.verdict != Verdict::CompilerCrash)
    return "";
  // Where the stack runs out is a matter of chance.
  if (StringRef(outcome.detail).starts_with(stackOverflow))
    return endlessRecursion.str();
  if (auto [place, assertion] =
          StringRef(outcome.detail).split(assertionMarker);
      !assertion.empty())
    return assertion.split("' failed").first.str();
  return outcome.frames.empty() ? "" : outcome.frames.front();
}

StringRef bufsmith::getFamily(Verdict verdict) {
  switch (verdict) {
  case Verdict::WrongResult:
  case Verdict::WriteToReadonly:
  case Verdict::OutOfBounds:
    return "wrong data";
  case Verdict::DoubleFree:
  case Verdict::UseAfterFree:
  case Verdict::InvalidFree:
  case Verdict::AbiViolation:
    return "wrong lifetime";
  case Verdict::CompilerCrash:
  case Verdict::CompilerHang:
    return "crash";
  default:
    return toString(verdict);
  }
}

/// Options that only choose among right answers, or let a program through, are
/// no part of a cause.
static void addTellingOptions(const PassStep &step,
                              std::set<std::string> &parts) {
  if (step.name == bufferizePass &&
      !step.enables("bufferize-function-boundaries"))
    parts.insert("bufferize-function-boundaries=false");
  for (StringRef option : step.options) {
    StringRef name = option.split('=').first;
    if (name == "no-analysis-func-filter")
      parts.insert("copy-before-write");
    else if (!name.starts_with("analysis-") &&
             name != "bufferize-function-boundaries" &&
             name != "allow-return-allocs-from-loops")
      parts.insert(option.ends_with("=true") ? name.str() : option.str());
  }
}

/// Whether `op` only happens to be where invalid IR shows: inside the invalid
/// op, or in the caller of a function whose result has changed its type.
static bool isBystander(Operation *op, const Outcome &outcome) {
  auto function = op->getParentOfType<func::FuncOp>();
  if (outcome.verdict != Verdict::InvalidIr || isa<func::CallOp>(op) ||
      !function || StringRef(outcome.faultingOp).starts_with("func."))
    return false;
  if (op->getParentOp()->getName().getStringRef() == outcome.faultingOp)
    return true;
  bool usesCall = false, isInvalid = false;
  function.walk([&](Operation *neighbour) {
    usesCall |=
        isa<func::CallOp>(neighbour) && !neighbour->use_empty() &&
        llvm::any_of(neighbour->getResultTypes(), llvm::IsaPred<TensorType>);
    isInvalid |=
        llvm::is_contained(outcome.lines, getLine(neighbour->getLoc()));
  });
  return usesCall && isInvalid;
}

static std::set<std::string> findTellingOps(ModuleOp module,
                                            const Outcome &outcome) {
  std::set<std::string> ops;
  module.walk([&](Operation *op) {
    if (isPlainOp(op) || isa<SymbolOpInterface>(op) || isBystander(op, outcome))
      return;
    // The traits say what matters of the graph of blocks.
    ops.insert(op->getNumSuccessors() ? "branches"
                                      : op->getName().getStringRef().str());
  });
  return ops;
}

std::string bufsmith::describeCrashPlace(const Outcome &outcome) {
  // These passes dispatch to each op's own code, whose frames have no names.
  bool dispatches = outcome.pass == bufferizePass ||
                    outcome.pass == referencePass ||
                    outcome.pass == "canonicalize";
  std::string symptom = getSymptom(outcome);
  if (outcome.verdict != Verdict::CompilerCrash || symptom.empty() ||
      (dispatches && !StringRef(outcome.detail).contains(assertionMarker)))
    return "";
  return outcome.pass + ": crash in " + symptom;
}

std::string bufsmith::describeCause(ModuleOp module, const Outcome &outcome) {
  if (std::string place = describeCrashPlace(outcome); !place.empty())
    return place;

  PassSteps steps = llvm::cantFail(expandPipeline(outcome.variant.pipeline));
  std::set<std::string> options;
  addTellingOptions(steps.back(), options);
  std::string cause = outcome.pass;
  if (!options.empty())
    cause += "{" + llvm::join(options, " ") + "}";
  // A pass of the user's that the fault needs may be the real culprit.
  for (const PassStep &step : ArrayRef(steps).drop_back())
    if (!isStockPass(step))
      cause += " after " + step.name;
  cause +=
      (": " + (getSymptom(outcome) == lostData ? StringRef(lostData)
                                               : getFamily(outcome.verdict)))
          .str();
  // A crash that comes and goes does not reduce well, so its ops say little.
  constexpr size_t manyOps = 4;
  std::set<std::string> ops = findTellingOps(module, outcome);
  if (getFamily(outcome.verdict) == "crash" && ops.size() > manyOps)
    return cause + " in " +
           (outcome.frames.empty() || outcome.verdict == Verdict::CompilerHang
                ? "a large program"
                : getSymptom(outcome));
  if (getSymptom(outcome) == endlessRecursion)
    cause += (" in " + endlessRecursion).str();
  else if (!ops.empty())
    cause += " with " + llvm::join(ops, ", ");
  for (StringRef trait : findTraits(module))
    // Which buffers alias has no bearing on whether their types agree.
    if (outcome.verdict != Verdict::InvalidIr ||
        !(trait.starts_with(loopSubject) || trait.starts_with(calleeSubject)))
      cause += ("; " + trait).str();
  return cause;
}
