#include "harness/triage/Cause.h"

#include "harness/Pipeline.h"
#include "harness/Program.h"
#include "harness/process/Watchdog.h"
#include "harness/triage/Traits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracles/Reference.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufsmith;
using namespace mlir;

static constexpr StringLiteral endlessRecursion = "endless recursion";
static constexpr StringLiteral wrongData = "wrong data";
static constexpr StringLiteral wrongLifetime = "wrong lifetime";
static constexpr StringLiteral lostData = "lost data";
static constexpr StringLiteral assertionMarker = "Assertion `";

bool bufsmith::isPlainOp(Operation *op) {
  if (isa<func::ConstantOp>(op))
    return false;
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

SmallVector<StringAttr> bufsmith::getFlags(Operation *op) {
  SmallVector<StringAttr> flags;
  for (StringAttr name : op->getName().getAttributeNames())
    if (isa_and_present<UnitAttr>(op->getInherentAttr(name).value_or(nullptr)))
      flags.push_back(name);
  return flags;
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

bool bufsmith::failsAssertion(const Outcome &outcome) {
  return StringRef(outcome.detail).contains(assertionMarker);
}

StringRef bufsmith::getFamily(Verdict verdict) {
  switch (verdict) {
  case Verdict::WrongResult:
  case Verdict::WriteToReadonly:
  case Verdict::OutOfBounds:
    return wrongData;
  case Verdict::DoubleFree:
  case Verdict::UseAfterFree:
  case Verdict::InvalidFree:
  case Verdict::AbiViolation:
    return wrongLifetime;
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

/// Whether `op` only happens to be where the fault shows.
static bool isBystander(Operation *op, const Outcome &outcome) {
  // Any buffer that is freed too soon needs a free, and any copy of a
  // view that reduction makes needs a cast.
  if (isa<memref::CastOp, memref::DeallocOp>(op) &&
      getFamily(outcome.verdict) == wrongLifetime &&
      !StringRef(outcome.pass).contains("dealloc") &&
      outcome.pass != "canonicalize")
    return true;
  if (outcome.verdict != Verdict::InvalidIr)
    return false;
  auto isInvalid = [&](Operation *op) {
    return op->getName().getStringRef() == outcome.faultingOp;
  };
  // An op that cannot run may have to stay in a region that does not.
  if (isa<scf::ForOp, scf::IfOp>(op) && !outcome.faultingOp.empty() &&
      !isInvalid(op) && llvm::none_of(op->getResultTypes(), isBufferLike))
    return true;
  return isa<vector::MaskOp>(op->getParentOp()) && isInvalid(op->getParentOp());
}

static bool touchesBuffers(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return llvm::any_of(op->getOperandTypes(), isBufferLike) ||
                       llvm::any_of(op->getResultTypes(), isBufferLike)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

static bool hasArgumentLayout(func::CallOp call) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr());
  return llvm::any_of(llvm::seq(call.getNumOperands()), [&](unsigned i) {
    return callee.getArgAttr(i, "bufferization.buffer_layout");
  });
}

/// The name of `op`, with what it has that reduction would have taken off.
static std::string describeOp(Operation *op) {
  std::string text = op->getName().getStringRef().str();
  for (StringAttr flag : getFlags(op))
    text += " " + flag.str();
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op);
      transfer && transfer.getMask())
    text += " masked";
  if (auto structured = dyn_cast<linalg::LinalgOp>(op);
      structured && !structured.hasOnlyProjectedPermutations())
    text += " windowed";
  if (auto call = dyn_cast<func::CallOp>(op); call && hasArgumentLayout(call))
    text += " to a buffer_layout";
  if (isa<LoopLikeOpInterface>(op) && !touchesBuffers(op))
    text += " on scalars";
  return text;
}

/// Whether the result of `op` may be any of several buffers.
static bool choosesBuffer(Operation *op) {
  return isa<arith::SelectOp, scf::IfOp, scf::IndexSwitchOp>(op) &&
         llvm::any_of(op->getResultTypes(), isBufferLike);
}

static std::set<std::string>
findTellingOps(ModuleOp module, const Outcome &outcome,
               function_ref<bool(Operation *)> counts = {}) {
  std::set<std::string> ops;
  module.walk([&](Operation *op) {
    if (isPlainOp(op) || isa<SymbolOpInterface>(op) ||
        isBystander(op, outcome) || (counts && !counts(op)))
      return;
    // The traits say what matters of the graph of blocks.
    ops.insert(op->getNumSuccessors() ? "branches" : describeOp(op));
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
      (dispatches && !failsAssertion(outcome)))
    return "";
  return outcome.pass + ": crash in " + symptom;
}

/// The guilty pass, and what else of the pipeline the fault needs.
static std::string describePass(const Outcome &outcome) {
  PassSteps steps = llvm::cantFail(expandPipeline(outcome.variant.pipeline));
  std::set<std::string> options;
  addTellingOptions(steps.back(), options);
  std::string text = outcome.pass;
  if (!options.empty())
    text += "{" + llvm::join(options, " ") + "}";
  // A pass of the user's that the fault needs may be the real culprit.
  for (const PassStep &step : ArrayRef(steps).drop_back())
    if (!isStockPass(step))
      text += " after " + step.name;
  return text;
}

/// Whether `trait` is enough to bring about such an outcome, so that the
/// program's other ops only suffer from it or show it.
static bool accountsFor(const Trait &trait, const Outcome &outcome) {
  bool bufferizes =
      outcome.pass == bufferizePass || outcome.pass == referencePass;
  if (trait.isOfAliasing())
    return bufferizes && getFamily(outcome.verdict) == wrongData;
  bool failsToCompile = outcome.verdict == Verdict::InvalidIr ||
                        outcome.verdict == Verdict::CompilerCrash;
  return failsToCompile && trait.kind != Trait::BlockLoop &&
         (bufferizes || !trait.isOfCallTypes());
}

std::string bufsmith::describeCause(ModuleOp module, const Outcome &outcome) {
  std::string symptom = getSymptom(outcome);
  std::string cause = describePass(outcome) + ": ";
  if (!outcome.rewrite.empty())
    return (cause + getFamily(outcome.verdict) + " from " + outcome.rewrite)
        .str();
  if (std::string place = describeCrashPlace(outcome); !place.empty())
    return place;

  cause +=
      symptom == lostData ? StringRef(lostData) : getFamily(outcome.verdict);
  if (symptom == endlessRecursion)
    return (cause + " in " + endlessRecursion).str();
  Traits traits = findTraits(module);
  std::set<std::string> choices =
      findTellingOps(module, outcome, choosesBuffer);
  for (const Trait &trait : traits) {
    if (!accountsFor(trait, outcome))
      continue;
    cause += " where " + trait.text;
    // A choice among buffers misleads the analysis in ways of its own.
    if (trait.isOfAliasing() && !choices.empty())
      cause += ", with " + llvm::join(choices, ", ");
    return cause;
  }
  // With no pattern at work it was a fold, and an op's folds have names.
  if (outcome.pass == "canonicalize" &&
      outcome.verdict == Verdict::CompilerCrash && !outcome.frames.empty()) {
    auto ofOp = llvm::find_if(
        outcome.frames, [](StringRef frame) { return frame.contains("Op::"); });
    return cause + " in " + (ofOp == outcome.frames.end() ? symptom : *ofOp);
  }
  // This pass follows aliases backwards, through whatever ops lie between.
  if (outcome.pass == "eliminate-empty-tensors" && !choices.empty())
    return cause + " where an op chooses among buffers";

  // A crash that comes and goes does not reduce well, so its ops say little.
  constexpr size_t manyOps = 4;
  std::set<std::string> ops = findTellingOps(module, outcome);
  if (getFamily(outcome.verdict) == "crash" && ops.size() > manyOps)
    return cause + " in " + (symptom.empty() ? "a large program" : symptom);
  if (!ops.empty())
    cause += " with " + llvm::join(ops, ", ");
  else if (outcome.verdict == Verdict::InvalidIr && !outcome.faultingOp.empty())
    cause += " in " + outcome.faultingOp;
  for (const Trait &trait : traits)
    // Which buffers alias has no bearing on whether their types agree.
    if (trait.isOfBlocks() ||
        (trait.handsOutAlias() && outcome.verdict != Verdict::InvalidIr))
      cause += "; " + trait.text;
  return cause;
}
