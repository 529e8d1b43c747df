// Lowers the ops that the runtime carries out, and the views. MLIR's own way
// for views and clones crashes on some valid ones, and costs several passes.

#include "harness/jit/Lowering.h"
#include "harness/jit/Marshal.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracles/Datum.h"

using namespace mlir;
using namespace bufsmith;
using namespace bufsmith::jit;
namespace symbol = wire::symbol;

/// A function that takes its arguments
/// `byFrame` is declared variadic, which `passValuesInFrames` looks for.
static Value callRuntime(OpBuilder &builder, Location loc, StringRef name,
                         ValueRange arguments, Type result = {},
                         bool byFrame = false) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : LLVM::LLVMVoidType::get(builder.getContext()),
      byFrame ? SmallVector<Type>() : SmallVector<Type>(arguments.getTypes()),
      byFrame);
  return LLVM::CallOp::create(builder, loc, type, name, arguments).getResult();
}

static void declareRuntime(ModuleOp module) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  Type word = builder.getI64Type();
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  Type nothing = builder.getType<LLVM::LLVMVoidType>();
  auto declare = [&](StringRef name, Type result, ArrayRef<Type> parameters,
                     bool byFrame = false) {
    LLVM::LLVMFuncOp::create(
        builder, module.getLoc(), name,
        LLVM::LLVMFunctionType::get(result, parameters, byFrame));
  };
  declare(symbol::allocate, pointer, {word, word, word});
  declare(symbol::allocateOnStack, pointer, {word, word, word});
  declare(symbol::release, nothing, {word, pointer});
  declare(symbol::enterScope, word, {});
  declare(symbol::leaveScope, nothing, {word});
  declare(symbol::getGlobal, pointer, {word});
  declare(symbol::require, nothing, {word, word});
  declare(symbol::copyBytes, nothing, {word, pointer, pointer, word});
  declare(symbol::copy, nothing, {}, /*byFrame=*/true);
  declare(symbol::print, nothing, {}, /*byFrame=*/true);
}

/// Frees the stack buffers of `body` wherever control leaves it.
static void markScope(Region &body) {
  auto builder = OpBuilder::atBlockBegin(&body.front());
  Value mark = callRuntime(builder, body.getLoc(), symbol::enterScope, {},
                           builder.getI64Type());
  for (Block &block : body) {
    if (block.getNumSuccessors() != 0)
      continue;
    builder.setInsertionPoint(block.getTerminator());
    callRuntime(builder, body.getLoc(), symbol::leaveScope, mark);
  }
}

void jit::attachRuntime(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    bool usesStack = false;
    function.walk([&](Operation *op) {
      usesStack |= isa<memref::AllocaOp>(op);
      if (!isa<memref::AllocaScopeOp>(op))
        return;
      markScope(op->getRegion(0));
      inlineBody(op);
    });
    if (usesStack)
      markScope(function.getBody());
  }
  declareRuntime(module);
}

namespace {
/// A 64-bit integer that makes no op while it is constant.
struct Number {
  Number(int64_t constant = 0) : constant(constant) {}
  Number(Value value) : value(value) {}
  bool is(int64_t other) const { return !value && constant == other; }

  Value value;
  int64_t constant = 0;
};

using Numbers = SmallVector<Number, 4>;

/// The fields of a memref descriptor.
struct View {
  Value allocated, aligned;
  Number offset;
  Numbers sizes, strides;
};

/// Builds the replacement of one op.
class Emitter {
public:
  Emitter(Operation *op, ConversionPatternRewriter &rewriter,
          const LLVMTypeConverter &converter, Linkage &linkage)
      : op(op), loc(op->getLoc()), rewriter(rewriter), converter(converter),
        linkage(linkage), word(rewriter.getI64Type()),
        pointer(rewriter.getType<LLVM::LLVMPointerType>()) {}

  template <typename AllocLikeOp>
  LogicalResult lowerAllocation(AllocLikeOp alloc, StringRef function,
                                ValueRange dynamicSizes) {
    MemRefType type = alloc.getType();
    if (!alloc.getSymbolOperands().empty() || !canAllocate(type))
      return failure();
    return replace(allocate(function, type, mix(type.getShape(), dynamicSizes),
                            alloc.getAlignment().value_or(0)));
  }

  LogicalResult lower(memref::AllocOp alloc, memref::AllocOpAdaptor operands) {
    return lowerAllocation(alloc, symbol::allocate, operands.getDynamicSizes());
  }

  LogicalResult lower(memref::AllocaOp alloca,
                      memref::AllocaOpAdaptor operands) {
    return lowerAllocation(alloca, symbol::allocateOnStack,
                           operands.getDynamicSizes());
  }

  LogicalResult lower(memref::DeallocOp dealloc,
                      memref::DeallocOpAdaptor operands) {
    Value memref = operands.getMemref();
    Value base =
        isa<MemRefType>(dealloc.getMemref().getType())
            ? MemRefDescriptor(memref).allocatedPtr(rewriter, loc)
            : UnrankedMemRefDescriptor::allocatedPtr(
                  rewriter, loc,
                  UnrankedMemRefDescriptor(memref).memRefDescPtr(rewriter, loc),
                  pointer);
    callRuntime(rewriter, loc, symbol::release, {addSite(), base});
    return erase();
  }

  LogicalResult lower(memref::GetGlobalOp get, memref::GetGlobalOpAdaptor) {
    auto found = linkage.globalIndices.find(get.getNameAttr().getAttr());
    if (found == linkage.globalIndices.end())
      return failure();
    View view;
    view.sizes = mix(get.getType().getShape(), {});
    layOut(get.getType(), view);
    view.allocated = view.aligned = callRuntime(
        rewriter, loc, symbol::getGlobal, emit(found->second), pointer);
    return replace(view);
  }

  LogicalResult lower(memref::CopyOp op, memref::CopyOpAdaptor operands) {
    copy(op.getSource().getType(), operands.getSource(),
         op.getTarget().getType(), operands.getTarget());
    return erase();
  }

  LogicalResult lower(bufferization::CloneOp clone,
                      bufferization::CloneOpAdaptor operands) {
    auto from = dyn_cast<MemRefType>(clone.getInput().getType());
    auto to = dyn_cast<MemRefType>(clone.getType());
    if (!from || !to || !canAllocate(to))
      return failure();
    Value result =
        pack(allocate(symbol::allocate, to, getSizes(from, operands.getInput()),
                      /*alignment=*/0));
    copy(from, operands.getInput(), to, result);
    rewriter.replaceOp(op, result);
    return success();
  }

  LogicalResult lower(memref::SubViewOp subview,
                      memref::SubViewOpAdaptor operands) {
    // Which of several unit dimensions goes makes no difference to any address.
    auto dropped = computeRankReductionMask(subview.getStaticSizes(),
                                            subview.getType().getShape());
    if (!dropped)
      return failure();
    View source = unpack(subview.getSourceType(), operands.getSource());
    Numbers offsets = mix(subview.getStaticOffsets(), operands.getOffsets());
    Numbers sizes = mix(subview.getStaticSizes(), operands.getSizes());
    Numbers steps = mix(subview.getStaticStrides(), operands.getStrides());
    View view{source.allocated, source.aligned, source.offset};
    for (auto [dim, stride] : llvm::enumerate(source.strides)) {
      view.offset = add(view.offset, multiply(offsets[dim], stride));
      if (dropped->contains(dim))
        continue;
      view.sizes.push_back(sizes[dim]);
      view.strides.push_back(multiply(steps[dim], stride));
    }
    return replace(view);
  }

  LogicalResult lower(memref::ExpandShapeOp expand,
                      memref::ExpandShapeOpAdaptor operands) {
    View source = unpack(expand.getSrcType(), operands.getSrc());
    View view{source.allocated, source.aligned, source.offset,
              mix(expand.getStaticOutputShape(), operands.getOutputShape())};
    view.strides.assign(view.sizes.size(), 1);
    for (auto [group, stride] :
         llvm::zip_equal(expand.getReassociationIndices(), source.strides)) {
      view.strides[group.back()] = stride;
      for (int64_t dim : llvm::reverse(llvm::drop_begin(group)))
        view.strides[dim - 1] = multiply(view.strides[dim], view.sizes[dim]);
    }
    return replace(view);
  }

  LogicalResult lower(memref::CollapseShapeOp collapse,
                      memref::CollapseShapeOpAdaptor operands) {
    View source = unpack(collapse.getSrcType(), operands.getSrc());
    View view{source.allocated, source.aligned, source.offset};
    for (const ReassociationIndices &group :
         collapse.getReassociationIndices()) {
      // The stride of a unit dimension may be anything.
      Number size = source.sizes[group.front()];
      Number stride = source.strides[group.front()];
      for (int64_t dim : llvm::drop_begin(group)) {
        size = multiply(size, source.sizes[dim]);
        stride = selectIf(source.sizes[dim], 1, stride, source.strides[dim]);
      }
      view.sizes.push_back(size);
      view.strides.push_back(stride);
    }
    return replace(view);
  }

  LogicalResult lower(cf::AssertOp assertion, cf::AssertOpAdaptor operands) {
    Value holds = LLVM::ZExtOp::create(rewriter, loc, word, operands.getArg());
    callRuntime(rewriter, loc, symbol::require, {addSite(), holds});
    linkage.sites.back().message = assertion.getMsgAttr();
    return erase();
  }

  LogicalResult lower(vector::PrintOp, vector::PrintOpAdaptor operands) {
    return print(operands.getOperands());
  }

  LogicalResult lower(func::CallOp call, func::CallOpAdaptor operands) {
    if (!linkage.printFunctions.contains(call.getCallee()))
      return failure();
    return print(operands.getOperands());
  }

private:
  Value emit(Number number) {
    if (number.value)
      return number.value;
    Value &constant = constants[number.constant];
    if (!constant)
      constant = LLVM::ConstantOp::create(rewriter, loc, word, number.constant);
    return constant;
  }

  Number add(Number a, Number b) {
    if (!a.value && !b.value)
      return static_cast<uint64_t>(a.constant) + b.constant;
    if (a.is(0) || b.is(0))
      return a.is(0) ? b : a;
    return LLVM::AddOp::create(rewriter, loc, emit(a), emit(b)).getRes();
  }

  Number multiply(Number a, Number b) {
    // A size that overflows is too large to allocate, rather than small.
    if (int64_t product; !a.value && !b.value)
      return llvm::MulOverflow(a.constant, b.constant, product) ? INT64_MAX
                                                                : product;
    if (a.is(1) || b.is(0))
      return b;
    if (b.is(1) || a.is(0))
      return a;
    return LLVM::MulOp::create(rewriter, loc, emit(a), emit(b)).getRes();
  }

  Number selectIf(Number number, int64_t value, Number then, Number otherwise) {
    if (!number.value)
      return number.is(value) ? then : otherwise;
    Value equal = LLVM::ICmpOp::create(rewriter, loc, LLVM::ICmpPredicate::eq,
                                       number.value, emit(value));
    return LLVM::SelectOp::create(rewriter, loc, equal, emit(then),
                                  emit(otherwise))
        .getRes();
  }

  /// Fills the gaps in `statics` from `dynamics`.
  static Numbers mix(ArrayRef<int64_t> statics, ValueRange dynamics) {
    Numbers numbers;
    auto next = dynamics.begin();
    for (int64_t value : statics)
      numbers.push_back(ShapedType::isDynamic(value) ? Number(*next++) : value);
    return numbers;
  }

  Numbers getSizes(MemRefType type, Value memref) {
    SmallVector<Value> dynamics;
    for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
      if (type.isDynamicDim(dim))
        dynamics.push_back(MemRefDescriptor(memref).size(rewriter, loc, dim));
    return mix(type.getShape(), dynamics);
  }

  View unpack(MemRefType type, Value memref) {
    MemRefDescriptor descriptor(memref);
    auto [strides, offset] = type.getStridesAndOffset();
    View view{descriptor.allocatedPtr(rewriter, loc),
              descriptor.alignedPtr(rewriter, loc), offset,
              getSizes(type, memref)};
    if (ShapedType::isDynamic(offset))
      view.offset = descriptor.offset(rewriter, loc);
    for (auto [dim, stride] : llvm::enumerate(strides))
      view.strides.push_back(ShapedType::isDynamic(stride)
                                 ? Number(descriptor.stride(rewriter, loc, dim))
                                 : stride);
    return view;
  }

  /// Makes the descriptor of the op's result.
  Value pack(const View &view) {
    auto descriptor = MemRefDescriptor::poison(
        rewriter, loc, converter.convertType(op->getResult(0).getType()));
    descriptor.setAllocatedPtr(rewriter, loc, view.allocated);
    descriptor.setAlignedPtr(rewriter, loc, view.aligned);
    descriptor.setOffset(rewriter, loc, emit(view.offset));
    for (unsigned dim : llvm::seq<unsigned>(view.sizes.size())) {
      descriptor.setSize(rewriter, loc, dim, emit(view.sizes[dim]));
      descriptor.setStride(rewriter, loc, dim, emit(view.strides[dim]));
    }
    return descriptor;
  }

  LogicalResult replace(const View &view) {
    rewriter.replaceOp(op, pack(view));
    return success();
  }

  LogicalResult erase() {
    rewriter.eraseOp(op);
    return success();
  }

  Value addSite(Type printed = {}) {
    linkage.sites.push_back({op->getName(), loc, printed});
    return emit(linkage.sites.size() - 1);
  }

  Number getElementBytes(BaseMemRefType type) {
    if (isRepresentable(type))
      return jit::getElementBytes(type.getElementType());
    Value second = LLVM::GEPOp::create(
        rewriter, loc, pointer, converter.convertType(type.getElementType()),
        LLVM::ZeroOp::create(rewriter, loc, pointer), LLVM::GEPArg(1));
    return LLVM::PtrToIntOp::create(rewriter, loc, word, second).getRes();
  }

  bool canAllocate(MemRefType type) {
    auto isNegative = [](int64_t value) {
      return value < 0 && ShapedType::isStatic(value);
    };
    if (!type.isStrided() || !converter.convertType(type))
      return false;
    auto [strides, offset] = type.getStridesAndOffset();
    return !isNegative(offset) && llvm::none_of(strides, isNegative);
  }

  /// Chooses the offset and strides of `view` as `type` allows, and gives the
  /// number of elements that it spans. Dynamic strides step over static ones.
  Number layOut(MemRefType type, View &view) {
    auto [strides, offset] = type.getStridesAndOffset();
    if (type.getLayout().isIdentity())
      llvm::fill(strides, ShapedType::kDynamic);
    view.offset = ShapedType::isDynamic(offset) ? 0 : offset;
    view.strides.assign(strides.begin(), strides.end());
    Number span = 1;
    for (auto [size, stride] : llvm::zip_equal(view.sizes, strides))
      if (ShapedType::isStatic(stride))
        span = add(span, selectIf(size, 0, 0, multiply(add(size, -1), stride)));
    for (size_t dim : llvm::reverse(llvm::seq(strides.size()))) {
      if (ShapedType::isStatic(strides[dim]))
        continue;
      view.strides[dim] = span;
      span = multiply(span, view.sizes[dim]);
    }
    return add(view.offset, span);
  }

  View allocate(StringRef function, MemRefType type, Numbers sizes,
                int64_t alignment) {
    View view;
    view.sizes = std::move(sizes);
    Number bytes = multiply(layOut(type, view), getElementBytes(type));
    view.allocated = view.aligned =
        callRuntime(rewriter, loc, function,
                    {addSite(), emit(bytes), emit(alignment)}, pointer);
    return view;
  }

  void appendWithLayout(SmallVectorImpl<Value> &frame, Type type, Value value) {
    wire::ValueLayout layout = getLayout(type);
    auto memref = dyn_cast<BaseMemRefType>(type);
    frame.append({emit(layout.kind), emit(layout.count),
                  emit(memref ? getElementBytes(memref) : 0), value});
  }

  void copy(BaseMemRefType from, Value source, BaseMemRefType to,
            Value target) {
    auto isDense = [](BaseMemRefType type) {
      return type.hasRank() && cast<MemRefType>(type).getLayout().isIdentity();
    };
    SmallVector<Value> arguments{addSite()};
    if (!isDense(from) || !isDense(to)) {
      appendWithLayout(arguments, from, source);
      appendWithLayout(arguments, to, target);
      callRuntime(rewriter, loc, symbol::copy, arguments, {}, /*byFrame=*/true);
      return;
    }
    Number bytes = getElementBytes(from);
    for (Number size : getSizes(cast<MemRefType>(from), source))
      bytes = multiply(bytes, size);
    arguments.append({MemRefDescriptor(source).alignedPtr(rewriter, loc),
                      MemRefDescriptor(target).alignedPtr(rewriter, loc),
                      emit(bytes)});
    callRuntime(rewriter, loc, symbol::copyBytes, arguments);
  }

  LogicalResult print(ValueRange values) {
    if (!llvm::all_of(op->getOperandTypes(), isRepresentable))
      return op->emitOpError("prints a type that the JIT does not support");
    for (auto [type, value] : llvm::zip_equal(op->getOperandTypes(), values)) {
      SmallVector<Value> frame{addSite(type)};
      appendWithLayout(frame, type, value);
      callRuntime(rewriter, loc, symbol::print, frame, {}, /*byFrame=*/true);
    }
    return erase();
  }

  Operation *op;
  Location loc;
  ConversionPatternRewriter &rewriter;
  const LLVMTypeConverter &converter;
  Linkage &linkage;
  Type word;
  LLVM::LLVMPointerType pointer;
  std::map<int64_t, Value> constants;
};

template <typename Op>
struct RuntimePattern : ConvertOpToLLVMPattern<Op> {
  RuntimePattern(const LLVMTypeConverter &converter, Linkage &linkage)
      : ConvertOpToLLVMPattern<Op>(converter, /*benefit=*/2), linkage(linkage) {
  }

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor operands,
                  ConversionPatternRewriter &rewriter) const override {
    return Emitter(op, rewriter, *this->getTypeConverter(), linkage)
        .lower(op, operands);
  }

  Linkage &linkage;
};
} // namespace

template <typename... Ops>
static void addPatterns(const LLVMTypeConverter &converter,
                        RewritePatternSet &patterns, Linkage &linkage) {
  patterns.add<RuntimePattern<Ops>...>(converter, linkage);
}

void jit::populateRuntimePatterns(const LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns,
                                  Linkage &linkage) {
  addPatterns<memref::AllocOp, memref::AllocaOp, memref::DeallocOp,
              memref::GetGlobalOp, memref::CopyOp, bufferization::CloneOp,
              memref::SubViewOp, memref::ExpandShapeOp, memref::CollapseShapeOp,
              cf::AssertOp, vector::PrintOp, func::CallOp>(converter, patterns,
                                                           linkage);
}
