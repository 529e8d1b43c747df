// Rids LLVM IR of descriptor structs and long parameter lists, on which
// FastISel gives way to a selector that is several times slower. All calls
// share one frame: a callee loads its arguments first, and its caller loads the
// results at once. So the executor can call any entry without a wrapper.

#include "harness/jit/CodeGenerator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Leads from an aggregate to a member that is none.
using Path = ArrayRef<unsigned>;

static void forEachLeaf(Type *type, function_ref<void(Type *, Path)> visit,
                        Path prefix = {}) {
  if (!type->isAggregateType())
    return visit(type, prefix);
  SmallVector<unsigned, 4> path(prefix);
  path.push_back(0);
  for (; Type *member = ExtractValueInst::getIndexedType(type, path.back());
       ++path.back())
    forEachLeaf(member, visit, path);
}

static Value *getLeaf(IRBuilder<> &builder, Value *value, Path path) {
  if (Value *inserted = FindInsertedValue(value, path))
    return inserted;
  return builder.CreateExtractValue(value, path);
}

static Value *assemble(IRBuilder<> &builder, Type *type,
                       function_ref<Value *(Type *, Path)> makeLeaf) {
  Value *value = PoisonValue::get(type);
  forEachLeaf(type, [&](Type *leafType, Path path) {
    Value *leaf = makeLeaf(leafType, path);
    value = path.empty() ? leaf : builder.CreateInsertValue(value, leaf, path);
  });
  return value;
}

namespace {
/// Reads or writes values in a frame, one after the other.
class Cursor {
public:
  Cursor(IRBuilder<> &builder, size_t &frameWords)
      : builder(builder), frameWords(frameWords) {}

  void store(Value *value) {
    forEachLeaf(value->getType(), [&](Type *type, Path path) {
      Value *leaf = getLeaf(builder, value, path);
      if (auto *vector = dyn_cast<FixedVectorType>(type))
        for (unsigned lane : seq(vector->getNumElements()))
          store(builder.CreateExtractElement(leaf, lane));
      else
        builder.CreateAlignedStore(leaf, advance(type), Align(8));
    });
  }

  Value *load(Type *whole) {
    return assemble(builder, whole, [&](Type *type, Path) -> Value * {
      auto *vector = dyn_cast<FixedVectorType>(type);
      if (!vector)
        return builder.CreateAlignedLoad(type, advance(type), Align(8));
      Value *leaf = PoisonValue::get(type);
      for (unsigned lane : seq(vector->getNumElements()))
        leaf = builder.CreateInsertElement(leaf, load(vector->getElementType()),
                                           lane);
      return leaf;
    });
  }

private:
  Value *advance(Type *scalar) {
    Value *frame = builder.GetInsertBlock()->getParent()->getArg(0);
    Value *address =
        builder.CreateConstGEP1_64(builder.getInt64Ty(), frame, next);
    next += std::max<size_t>(1, divideCeil(scalar->getScalarSizeInBits(), 64));
    frameWords = std::max(frameWords, next);
    return address;
  }

  IRBuilder<> &builder;
  size_t &frameWords;
  size_t next = 0;
};
} // namespace

static void splitPhi(IRBuilder<> &builder, PHINode *phi) {
  builder.SetInsertPoint(phi->getParent()->getFirstNonPHIIt());
  Value *whole = assemble(builder, phi->getType(), [&](Type *type, Path path) {
    auto *leaf = PHINode::Create(type, phi->getNumIncomingValues(), "",
                                 phi->getIterator());
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      IRBuilder<> atEnd(block->getTerminator());
      leaf->addIncoming(getLeaf(atEnd, value, path), block);
    }
    return leaf;
  });
  phi->replaceAllUsesWith(whole);
  phi->eraseFromParent();
}

static void splitSelect(IRBuilder<> &builder, SelectInst *select) {
  select->replaceAllUsesWith(
      assemble(builder, select->getType(), [&](Type *, Path path) {
        Value *ifTrue = getLeaf(builder, select->getTrueValue(), path);
        Value *ifFalse = getLeaf(builder, select->getFalseValue(), path);
        return builder.CreateSelect(select->getCondition(), ifTrue, ifFalse);
      }));
  select->eraseFromParent();
}

static void rewriteBody(Function &function, size_t &frameWords) {
  IRBuilder<> builder(function.getContext());
  for (Instruction *op :
       to_vector(make_pointer_range(instructions(function)))) {
    builder.SetInsertPoint(op);
    bool isAggregate = op->getType()->isAggregateType();
    if (auto *phi = dyn_cast<PHINode>(op); phi && isAggregate) {
      splitPhi(builder, phi);
    } else if (auto *select = dyn_cast<SelectInst>(op); select && isAggregate) {
      splitSelect(builder, select);
    } else if (isa<ReturnInst>(op) && op->getNumOperands() == 1) {
      Cursor(builder, frameWords).store(op->getOperand(0));
      builder.CreateRetVoid();
      op->eraseFromParent();
    } else if (auto *call = dyn_cast<CallInst>(op)) {
      auto *callee = dyn_cast<Function>(call->getCalledOperand());
      if (callee && !callee->hasFnAttribute("takes-frame"))
        continue;
      Cursor arguments(builder, frameWords);
      for (Value *argument : call->args())
        arguments.store(argument);
      builder.CreateCall(function.getFunctionType(), call->getCalledOperand(),
                         function.getArg(0));
      if (!call->getType()->isVoidTy())
        call->replaceAllUsesWith(
            Cursor(builder, frameWords).load(call->getType()));
      call->eraseFromParent();
    }
  }
  for (Instruction &op : make_early_inc_range(instructions(function)))
    if (auto *extract = dyn_cast<ExtractValueInst>(&op))
      if (Value *inserted = FindInsertedValue(extract->getAggregateOperand(),
                                              extract->getIndices())) {
        extract->replaceAllUsesWith(inserted);
        extract->eraseFromParent();
      }
}

size_t bufsmith::jit::passValuesInFrames(Module &module) {
  size_t frameWords = 0;
  IRBuilder<> builder(module.getContext());
  auto *type = FunctionType::get(builder.getVoidTy(), builder.getPtrTy(),
                                 /*isVarArg=*/false);
  for (Function *old : to_vector(make_pointer_range(module))) {
    if (old->isIntrinsic() || (old->isDeclaration() && !old->isVarArg()))
      continue;
    Function *function = Function::Create(type, old->getLinkage(), "", module);
    function->takeName(old);
    function->addFnAttr("takes-frame");
    function->setDoesNotThrow();
    function->splice(function->end(), old);
    if (!function->empty()) {
      builder.SetInsertPoint(function->front().begin());
      Cursor arguments(builder, frameWords);
      for (Argument &argument : old->args())
        argument.replaceAllUsesWith(arguments.load(argument.getType()));
    }
    old->replaceAllUsesWith(function);
    old->eraseFromParent();
  }
  for (Function &function : module)
    rewriteBody(function, frameWords);
  return frameWords;
}
