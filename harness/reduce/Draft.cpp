#include "harness/reduce/Draft.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracles/Externals.h"
#include "oracles/interpreter/Interpreter.h"

using namespace bufsmith;
using namespace mlir;

/// Larger data would make a worse reproducer than the ops that compute them.
static constexpr int64_t maxLiteralElements = 4096;

static DenseMap<Value, Datum> recordFirstValues(const Specimen &specimen) {
  IRMapping mapping;
  OwnedModule runnable = cast<ModuleOp>((*specimen.module)->clone(mapping));
  supplyExternals(*runnable);
  func::FuncOp entry = specimen.entry;

  Call call;
  for (auto [attribute, type] :
       llvm::zip(specimen.input, entry.getArgumentTypes())) {
    auto datum =
        llvm::expectedToOptional(Datum::fromAttribute(attribute, type));
    if (!datum)
      return DenseMap<Value, Datum>();
    call.arguments.push_back({std::move(*datum)});
  }
  DenseMap<Value, Datum> seen, firstValues;
  auto onValue = [&](Value value, function_ref<Datum()> read) {
    if (!seen.contains(value))
      seen[value] = read();
  };
  Interpreter(cast<func::FuncOp>(mapping.lookup(entry.getOperation())))
      .run(call, {.onValue = onValue});
  for (auto [value, clone] : mapping.getValueMap())
    if (auto found = seen.find(clone); found != seen.end())
      firstValues[value] = std::move(found->second);
  return firstValues;
}

const Datum *Specimen::recall(Value value) const {
  if (!firstValues)
    firstValues = recordFirstValues(*this);
  auto found = firstValues->find(value);
  return found == firstValues->end() ? nullptr : &found->second;
}

Datum bufsmith::makeCountingDatum(Type elementType,
                                  std::optional<ArrayRef<int64_t>> shape,
                                  int first) {
  Datum datum =
      Datum::undefined(elementType, shape.value_or(ArrayRef<int64_t>()));
  datum.isShaped = shape.has_value();
  for (Element &element : datum.elements) {
    if (auto floatType = dyn_cast<FloatType>(elementType))
      element = {
          FloatAttr::get(floatType, first++).getValue().bitcastToAPInt()};
    else
      element = {APInt(64, first++).zextOrTrunc(element.bits.getBitWidth())};
  }
  return datum;
}

static SmallVector<Literal, 3> getKinds(Type type, bool inEntry) {
  SmallVector<Literal, 3> kinds;
  auto shaped = dyn_cast<ShapedType>(type);
  if (!isRepresentable(type) ||
      !getElementTypeOrSelf(type).isIntOrIndexOrFloat() ||
      (shaped && shaped.hasStaticShape() &&
       shaped.getNumElements() > maxLiteralElements))
    return kinds;
  if (inEntry)
    kinds.push_back(Literal::Argument);
  if (isa<RankedTensorType, MemRefType>(type))
    kinds.push_back(Literal::Fresh);
  if (!shaped || (shaped.hasStaticShape() && !isa<MemRefType>(type)))
    kinds.push_back(Literal::Constant);
  return kinds;
}

/// An entry that calls itself cannot take another argument.
static bool canTakeArgument(Region *region, func::FuncOp entry) {
  return entry.getBody().isAncestor(region) &&
         entry.walk([&](func::CallOp call) {
           return call.getCallee() == entry.getName() ? WalkResult::interrupt()
                                                      : WalkResult::advance();
         }) == WalkResult::advance();
}

SmallVector<Literal, 3> bufsmith::getLiteralKinds(Value value,
                                                  const Specimen &specimen) {
  return getKinds(value.getType(),
                  canTakeArgument(value.getParentRegion(), specimen.entry));
}

static bool isUnused(Operation *op) {
  return op->getNumResults() > 0 && op->use_empty();
}

Draft::Draft(const Specimen &original) : original(original) {
  copy.module = cast<ModuleOp>((*original.module)->clone(mapping));
  copy.entry = at(original.entry);
  copy.input = original.input;
  copy.module->walk([&](Operation *op) {
    if (isUnused(op))
      unusedBefore.insert(op);
  });
}

Value Draft::makeScalar(Type type, int number, Operation *user) {
  return makeLiteral(type, makeCountingDatum(type, std::nullopt, number), user);
}

Value Draft::makeLiteral(Value value, Operation *user,
                         std::optional<Literal> kind) {
  Type type = value.getType();
  if (getKinds(type, /*inEntry=*/true).empty())
    return nullptr;
  const Datum *recalled = original.recall(value);
  if (recalled && (recalled->elements.empty() || recalled->elements[0].defined))
    return makeLiteral(type, *recalled, user, kind);

  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return makeLiteral(type, makeCountingDatum(type, std::nullopt, 0), user,
                       kind);
  SmallVector<int64_t> shape(recalled           ? ArrayRef(recalled->shape)
                             : shaped.hasRank() ? shaped.getShape()
                                                : ArrayRef<int64_t>());
  llvm::replace(shape, ShapedType::kDynamic, int64_t{2});
  return makeLiteral(type, makeCountingDatum(shaped.getElementType(), shape, 1),
                     user, kind);
}

Value Draft::makeLiteral(Type type, const Datum &datum, Operation *user,
                         std::optional<Literal> kind) {
  auto kinds = getKinds(type, copy.entry->isAncestor(user));
  if (kinds.empty() || (kind && !llvm::is_contained(kinds, *kind)) ||
      std::ssize(datum.elements) > maxLiteralElements)
    return nullptr;
  OpBuilder builder(user);
  Location location = user->getLoc();

  switch (kind.value_or(kinds.front())) {
  case Literal::Argument: {
    TypedAttr attribute = datum.toAttribute();
    for (auto [argument, known] :
         llvm::zip(copy.entry.getArguments(), copy.input))
      if (!datum.isShaped && known == attribute)
        return argument;
    unsigned position = copy.input.size();
    if (failed(copy.entry.insertArgument(position, type, {}, location)))
      return nullptr;
    copy.input.push_back(attribute);
    return copy.entry.getArgument(position);
  }
  case Literal::Constant: {
    TypedAttr attribute = datum.toAttribute();
    if (auto dense = dyn_cast<DenseElementsAttr>(attribute))
      attribute = dense.reshape(cast<ShapedType>(type));
    return arith::ConstantOp::create(builder, location, attribute);
  }
  case Literal::Fresh:
    break;
  }

  auto shaped = cast<ShapedType>(type);
  SmallVector<Value> sizes;
  for (auto [declared, size] : llvm::zip(shaped.getShape(), datum.shape))
    if (ShapedType::isDynamic(declared))
      sizes.push_back(makeScalar(builder.getIndexType(), size, user));
  // Two fresh buffers must be told apart by what they hold.
  int filler = 20 + static_cast<int>(countOps(*copy.module) % 50);
  Value element = makeScalar(shaped.getElementType(), filler, user);
  if (isa<TensorType>(type))
    return tensor::SplatOp::create(builder, location, type, element, sizes);
  auto plain = MemRefType::get(shaped.getShape(), shaped.getElementType());
  Value buffer = memref::AllocOp::create(builder, location, plain, sizes);
  linalg::FillOp::create(builder, location, element, buffer);
  if (plain == type)
    return buffer;
  return memref::CastOp::create(builder, location, type, buffer);
}

/// A buffer that is only ever filled is as good as unused.
static bool isOnlyWritten(Operation *op) {
  return isa<memref::AllocOp, memref::AllocaOp>(op) &&
         llvm::all_of(op->getUsers(),
                      llvm::IsaPred<linalg::FillOp, memref::StoreOp>);
}

bool Draft::sweepOps() {
  bool sweptAny = false;
  for (bool swept = true; swept; sweptAny |= swept) {
    swept = false;
    copy.module->walk<WalkOrder::PostOrder, ReverseIterator>(
        [&](Operation *op) {
          if (unusedBefore.contains(op) || !(isUnused(op) || isOnlyWritten(op)))
            return;
          while (!op->use_empty())
            op->user_begin()->erase();
          op->erase();
          swept = true;
        });
  }
  return sweptAny;
}

void Draft::sweepDeclarations() {
  ModuleOp module = *copy.module;
  SymbolTable symbols(module);
  SetVector<Operation *> needed = findNeededSymbols(copy.entry, symbols);
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (!needed.contains(&op) && op.use_empty())
      op.erase();

  if (!canTakeArgument(&copy.entry.getBody(), copy.entry))
    return;
  BitVector unused(copy.input.size());
  for (BlockArgument argument : llvm::reverse(copy.entry.getArguments())) {
    if (!argument.use_empty())
      continue;
    unused.set(argument.getArgNumber());
    copy.input.erase(copy.input.begin() + argument.getArgNumber());
  }
  (void)copy.entry.eraseArguments(unused);
}
