// Every use of a tensor gets a copy of its own, so it is safe to bufferize
// every op in place, whatever that op writes or aliases.

#include "oracles/Reference.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::bufferization;

static bool isElementwiseOnTensors(Operation *op) {
  // A scalar condition picks a whole tensor, and the two may differ in shape.
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return isa<RankedTensorType>(select.getCondition().getType());
  return OpTrait::hasElementwiseMappableTraits(op) &&
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>);
}

static LogicalResult convertElementwiseOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isElementwiseOnTensors(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return success();
  RewritePatternSet patterns(module.getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !isElementwiseOnTensors(op); });
  return applyPartialConversion(ops, target, std::move(patterns));
}

/// The model of `cf.cond_br` converts the operands of only one of two edges to
/// the same block.
static void splitRepeatedEdge(cf::CondBranchOp branch) {
  if (branch.getTrueDest() != branch.getFalseDest() ||
      llvm::none_of(branch.getOperandTypes(), llvm::IsaPred<TensorType>))
    return;
  OpBuilder builder(branch);
  Block *edge = builder.createBlock(branch.getFalseDest());
  cf::BranchOp::create(builder, branch.getLoc(), branch.getFalseDest(),
                       branch.getFalseDestOperands());
  branch.getFalseDestOperandsMutable().clear();
  branch.setSuccessor(edge, 1);
}

/// The model of `tensor.collapse_shape` takes the product of a dynamic size and
/// a static zero to be static, against the op's type.
static void hideCollapsedZeros(tensor::CollapseShapeOp collapse) {
  RankedTensorType type = collapse.getSrcType();
  SmallVector<int64_t> shape(type.getShape());
  for (auto [dim, group] : llvm::enumerate(collapse.getReassociationIndices()))
    for (int64_t member : group)
      if (shape[member] == 0 && collapse.getType().isDynamicDim(dim))
        shape[member] = ShapedType::kDynamic;
  OpBuilder builder(collapse);
  if (shape != type.getShape())
    collapse.getSrcMutable().set(tensor::CastOp::create(
        builder, collapse.getLoc(), type.clone(shape), collapse.getSrc()));
}

/// The model of `tensor.concat` takes a slice for each input, and the verifier
/// rejects an empty one at the end of a static dimension.
static void hideEmptyConcatSizes(tensor::ConcatOp concat) {
  if (llvm::none_of(concat.getInputs().getTypes(), [](Type input) {
        return llvm::is_contained(cast<ShapedType>(input).getShape(), 0);
      }))
    return;
  RankedTensorType type = concat.getResultType();
  Value result = concat.getResult();
  result.setType(
      type.clone(SmallVector<int64_t>(type.getRank(), ShapedType::kDynamic)));
  OpBuilder builder(concat->getNextNode());
  auto back = tensor::CastOp::create(builder, concat.getLoc(), type, result);
  result.replaceAllUsesExcept(back, back);
}

/// Copies go before or after this op: some regions admit no other ops.
static Operation *getAnchor(Operation *op) {
  Operation *parent = op->getParentOp();
  return isa<vector::MaskOp, scf::InParallelOp>(parent) ? parent : op;
}

static bool needsCopy(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<tensor::ExtractOp, tensor::DimOp, tensor::RankOp, AllocTensorOp,
          vector::TransferReadOp>(op))
    return false;
  // The threads share this buffer, which is the loop's own copy.
  if (auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(op))
    return &use != &insert.getDestMutable();
  Operation *anchor = getAnchor(op);
  return anchor == op || use.get().getParentBlock() != op->getBlock();
}

/// An unranked tensor cannot be copied. Most ops write one only through a
/// ranked cast, which is copied; the others must be its only user.
static LogicalResult checkUnrankedUse(OpOperand &use) {
  Operation *op = use.getOwner();
  bool writes = false;
  if (auto toBuffer = dyn_cast<ToBufferOp>(op))
    writes = !toBuffer.getReadOnly();
  else if (auto materialize = dyn_cast<MaterializeInDestinationOp>(op))
    writes = &use == &materialize.getDestMutable();
  auto cast = use.get().getDefiningOp<tensor::CastOp>();
  bool isPrivate = cast && cast->hasOneUse() &&
                   cast->getBlock() == op->getBlock() &&
                   cast.getSource().getType().hasRank();
  if (writes && !isPrivate)
    return op->emitOpError("may write an unranked tensor, which the reference "
                           "cannot copy");
  return success();
}

/// Whether the results of `op` may show memory that changes later. Any other
/// result lives in a buffer that only copies are made from.
static bool mayExposeMemory(Operation *op) {
  return op->getNumRegions() == 0 && !isa<AllocTensorOp, func::CallOp>(op) &&
         !isMemoryEffectFree(op);
}

/// A copy that names its memory space spares bufferization from inferring one,
/// which fails on nested loops of blocks.
static Value createCopy(OpBuilder &builder, Operation *op, Value tensor) {
  auto copy = AllocTensorOp::create(builder, op->getLoc(),
                                    cast<RankedTensorType>(tensor.getType()),
                                    ValueRange(), tensor);
  Attribute space;
  if (isa<ToBufferOp>(op))
    if (auto buffer = dyn_cast<BaseMemRefType>(op->getResult(0).getType()))
      space = buffer.getMemorySpace();
  copy.setMemorySpaceAttr(space ? space : builder.getI64IntegerAttr(0));
  return copy;
}

static LogicalResult insertCopies(Operation *op) {
  OpBuilder builder(getAnchor(op));
  for (OpOperand &use : op->getOpOperands()) {
    Type type = use.get().getType();
    if (isa<UnrankedTensorType>(type) && failed(checkUnrankedUse(use)))
      return failure();
    if (isa<RankedTensorType>(type) && needsCopy(use))
      use.set(createCopy(builder, op, use.get()));
  }
  if (getAnchor(op) != op || !mayExposeMemory(op))
    return success();
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    if (!isa<RankedTensorType>(result.getType()))
      continue;
    Value copy = createCopy(builder, op, result);
    result.replaceAllUsesExcept(copy, copy.getDefiningOp());
  }
  return success();
}

/// A store shows through `to_tensor`, but not through the copy that we make.
static WalkResult refuseLaterStores(bufferization::ToTensorOp op) {
  for (Operation *user : op.getBuffer().getUsers()) {
    Operation *sibling = op->getBlock()->findAncestorOpInBlock(*user);
    if (sibling && op->isBeforeInBlock(sibling) &&
        !isa<bufferization::MaterializeInDestinationOp>(user) &&
        hasEffect<MemoryEffects::Write>(user, op.getBuffer()))
      return op.emitError(
          "the reference cannot follow a later store to this buffer");
  }
  return WalkResult::advance();
}

static LogicalResult bufferizeByCopying(ModuleOp module) {
  if (module.walk(refuseLaterStores).wasInterrupted())
    return failure();
  // No buffer type can be inferred for the arguments of an unreachable block.
  IRRewriter rewriter(module.getContext());
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  if (failed(convertElementwiseOps(module)))
    return failure();

  module.walk(splitRepeatedEdge);
  module.walk(hideCollapsedZeros);
  module.walk(hideEmptyConcatSizes);

  SmallVector<Operation *> ops;
  for (auto function : module.getOps<func::FuncOp>()) {
    // Every buffer that crosses a call is a new one, with the identity layout.
    for (unsigned index : llvm::seq(function.getNumArguments()))
      function.removeArgAttr(index,
                             BufferizationDialect::kBufferLayoutAttrName);
    function.getBody().walk([&](Operation *op) { ops.push_back(op); });
  }
  for (Operation *op : ops)
    if (failed(insertCopies(op)))
      return failure();

  OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.setFunctionBoundaryTypeConversion(LayoutMapOption::IdentityLayoutMap);
  options.allowReturnAllocsFromLoops = true;
  options.bufferAlignment = 0;
  BufferizationState state;
  return bufferizeModuleOp(module, options, state);
}

namespace {
struct ReferencePass : PassWrapper<ReferencePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReferencePass)

  StringRef getArgument() const override { return bufsmith::referencePass; }
  StringRef getDescription() const override {
    return "Bufferize with a copy for every use of a tensor";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, BufferizationDialect,
                    linalg::LinalgDialect, memref::MemRefDialect,
                    scf::SCFDialect, tensor::TensorDialect>();
  }
  void runOnOperation() override {
    if (failed(bufferizeByCopying(getOperation())))
      signalPassFailure();
  }
};
} // namespace

void bufsmith::registerReferencePass() { PassRegistration<ReferencePass>(); }
