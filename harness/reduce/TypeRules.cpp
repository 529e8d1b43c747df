// Reduction rules that change a type wherever it occurs. They mend the plain
// ops; any other op either takes the new type as it is or fails to verify.

#include "harness/reduce/Rules.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

#include <set>

using namespace bufsmith;
using namespace mlir;

/// Data for a value whose type is now `type`.
static Datum makeDatumFor(Type type, int first) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return makeCountingDatum(type, std::nullopt, first);
  SmallVector<int64_t> shape(shaped.hasRank() ? shaped.getShape()
                                              : ArrayRef<int64_t>{2});
  llvm::replace(shape, ShapedType::kDynamic, int64_t{2});
  return makeCountingDatum(shaped.getElementType(), shape, first);
}

/// Gives `operands` one index, `number`, for each of `count` dimensions.
static void resetIndices(MutableOperandRange operands, size_t count, int number,
                         Draft &draft) {
  Operation *op = operands.getOwner();
  operands.assign(SmallVector<Value>(
      count, draft.makeScalar(IndexType::get(op->getContext()), number, op)));
}

/// Whether `index` is zero as a constant or as an argument of the entry.
static bool isZero(Value index, Draft &draft) {
  auto argument = dyn_cast<BlockArgument>(index);
  if (argument && argument.getOwner() == &draft.copy.entry.front())
    return matchPattern(draft.copy.input[argument.getArgNumber()], m_Zero());
  return matchPattern(index, m_Zero());
}

/// Fits `op` to the shape `type`, which it now reads, writes or makes.
static void mendShape(Operation *op, ShapedType type, Draft &draft) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<tensor::ExtractOp, tensor::InsertOp, memref::LoadOp,
            memref::StoreOp>([&](auto access) {
        // An access away from the first element may have to stay so.
        bool staysApart = draft.prefersLastValues &&
                          !llvm::all_of(access.getIndices(), [&](Value index) {
                            return isZero(index, draft);
                          });
        resetIndices(access.getIndicesMutable(), type.getRank(), staysApart,
                     draft);
      })
      .Case<tensor::EmptyOp, tensor::SplatOp, bufferization::AllocTensorOp,
            memref::AllocOp, memref::AllocaOp>([&](auto allocation) {
        resetIndices(allocation.getDynamicSizesMutable(),
                     type.getNumDynamicDims(), 2, draft);
      })
      .Case([&](tensor::FromElementsOp list) {
        if (!type.hasStaticShape() || list.getElements().empty())
          return;
        SmallVector<Value> elements = list.getElements();
        elements.resize(type.getNumElements(), elements.back());
        list->setOperands(elements);
      });
}

static bool isView(Operation *op) {
  return op->getNumResults() == 1 &&
         isa<tensor::ExtractSliceOp, tensor::CastOp, tensor::ExpandShapeOp,
             tensor::CollapseShapeOp, tensor::ReshapeOp, ViewLikeOpInterface>(
             op);
}

/// Applies `replacer` to the program and its input, and makes new data where a
/// type changes.
static void replaceEverywhere(AttrTypeReplacer &replacer, Draft &draft) {
  ModuleOp module = *draft.copy.module;
  int first = 1;
  replacer.addReplacement(
      [&](TypedAttr data) -> AttrTypeReplacer::ReplaceFnResult<Attribute> {
        Type type = replacer.replace(data.getType());
        if (type == data.getType())
          return std::nullopt;
        Attribute attribute = makeDatumFor(type, first += 10).toAttribute();
        if (isa<VectorType>(type))
          attribute = cast<DenseElementsAttr>(attribute).reshape(
              cast<ShapedType>(type));
        return std::pair(attribute, WalkResult::skip());
      });
  for (auto [attribute, type] :
       llvm::zip(draft.copy.input, draft.copy.entry.getArgumentTypes()))
    if (Type replaced = replacer.replace(type); replaced != type)
      attribute = makeDatumFor(replaced, first += 10).toAttribute();
    else
      attribute = replacer.replace(attribute);
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static bool replaceType(Type from, Type to, Draft &draft) {
  ModuleOp module = *draft.copy.module;
  auto shape = dyn_cast<ShapedType>(to);
  if (shape &&
      (!shape.hasRank() || !shape.getElementType().isIntOrIndexOrFloat()))
    return false;
  SmallVector<Operation *> touched;
  module.walk([&](Operation *op) {
    if (llvm::is_contained(op->getOperandTypes(), from) ||
        llvm::is_contained(op->getResultTypes(), from))
      touched.push_back(op);
  });

  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](Type type) -> AttrTypeReplacer::ReplaceFnResult<Type> {
        if (type == from)
          return std::pair(to, WalkResult::skip());
        return std::nullopt;
      });
  replaceEverywhere(replacer, draft);
  if (!shape)
    return true;

  for (Operation *op : touched) {
    if (isView(op) &&
        op->getOperand(0).getType() == op->getResult(0).getType()) {
      op->getResult(0).replaceAllUsesWith(op->getOperand(0));
      op->erase();
    } else {
      mendShape(op, shape, draft);
    }
  }
  return true;
}

void bufsmith::dissolveView(Operation *op, const Specimen &, Edits &edits) {
  if (!isView(op))
    return;
  Type source = op->getOperand(0).getType(), view = op->getResult(0).getType();
  if (source == view)
    return;
  edits.push_back(
      [=](Draft &draft) { return replaceType(view, source, draft); });
  edits.push_back(
      [=](Draft &draft) { return replaceType(source, view, draft); });
}

void bufsmith::simplifyTypes(Operation *op, const Specimen &specimen,
                             Edits &edits) {
  if (op != *specimen.module)
    return;
  SetVector<Type> types;
  auto note = [&](TypeRange range) {
    for (Type type : range)
      types.insert_range(ArrayRef{type, getElementTypeOrSelf(type)});
  };
  op->walk([&](Block *block) { note(block->getArgumentTypes()); });
  op->walk([&](Operation *nested) { note(nested->getResultTypes()); });

  for (Type type : types) {
    SmallVector<Type> simpler;
    if (type.isIntOrFloat() && !type.isInteger(1))
      simpler.push_back(IntegerType::get(op->getContext(), 32));
    if (isBufferLike(type)) {
      auto shaped = cast<ShapedType>(type);
      if (isa<MemRefType>(type))
        shaped = MemRefType::get(shaped.getShape(), shaped.getElementType());
      SmallVector<int64_t> twos(shaped.hasRank() ? shaped.getRank() : 1, 2);
      simpler = {shaped.clone(ArrayRef<int64_t>{2}), shaped.clone(twos),
                 shaped.clone(ArrayRef<int64_t>{ShapedType::kDynamic}), shaped};
    }
    for (Type to : simpler)
      for (bool last : {false, true})
        if (to != type && (!last || isBufferLike(type)))
          edits.push_back([=](Draft &draft) {
            draft.prefersLastValues = last;
            return replaceType(type, to, draft);
          });
  }
}

/// Puts `to` for `from` in every shape, slice, bound and index.
static void replaceSize(int64_t from, int64_t to, Draft &draft) {
  auto shrink = [&](ArrayRef<int64_t> sizes) {
    SmallVector<int64_t> smaller(sizes);
    llvm::replace(smaller, from, to);
    return smaller;
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](ShapedType type) -> Type {
    return type.hasRank() ? type.clone(shrink(type.getShape())) : type;
  });
  replacer.addReplacement([&](DenseI64ArrayAttr sizes) -> Attribute {
    return DenseI64ArrayAttr::get(sizes.getContext(), shrink(sizes));
  });
  replacer.addReplacement([&](IntegerAttr number) -> Attribute {
    return number.getType().isIndex() && number.getInt() == from
               ? IntegerAttr::get(number.getType(), to)
               : number;
  });
  replaceEverywhere(replacer, draft);
}

/// A large size is tied to bounds and slices, which must shrink with it.
void bufsmith::shrinkSizes(Operation *op, const Specimen &specimen,
                           Edits &edits) {
  if (op != *specimen.module)
    return;
  std::set<int64_t> sizes;
  auto note = [&](TypeRange types) {
    for (Type type : types)
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        llvm::copy_if(shaped.getShape(), std::inserter(sizes, sizes.end()),
                      [](int64_t size) { return size > largestSmallSize; });
  };
  op->walk([&](Operation *nested) { note(nested->getOperandTypes()); });
  for (int64_t size : sizes)
    for (int64_t smaller : {int64_t{2}, int64_t{4}, largestSmallSize})
      edits.push_back([=](Draft &draft) {
        replaceSize(size, smaller, draft);
        return true;
      });
}
