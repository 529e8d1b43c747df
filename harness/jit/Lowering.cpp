// The stages of the lowering. Most apply MLIR's patterns directly, because a
// pass builds its patterns anew for each module, which costs more than applying
// them; and each stage runs only where it has work.

#include "harness/jit/Lowering.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/ShapeToStandard/ShapeToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace bufsmith;
using namespace bufsmith::jit;

using OpPredicate = bool (*)(Operation *);

/// Inner ops come before outer ones, and earlier ones before later ones.
static SmallVector<Operation *> collect(ModuleOp module, OpPredicate matches) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (matches(op))
      ops.push_back(op);
  });
  return ops;
}

namespace {
/// Applies patterns once to each chosen op, those that they create included.
/// Unlike MLIR's greedy driver it erases no dead access, which may be the
/// fault. It goes backwards, so that splitting a block moves each op once.
class Expansion : RewriterBase::Listener {
public:
  Expansion(RewritePatternSet &&patterns, OpPredicate isChosen)
      : patterns(std::move(patterns)), applicator(this->patterns),
        isChosen(isChosen) {
    applicator.applyDefaultCostModel();
  }

  void run(ModuleOp module) {
    stack = collect(module, isChosen);
    pending.insert_range(stack);
    PatternRewriter rewriter(module.getContext());
    rewriter.setListener(this);
    while (!stack.empty())
      if (Operation *op = stack.pop_back_val(); pending.erase(op))
        (void)applicator.matchAndRewrite(op, rewriter);
  }

private:
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override {
    if (!previous.isSet() && isChosen(op) && pending.insert(op).second)
      stack.push_back(op);
  }
  void notifyOperationErased(Operation *op) override { pending.erase(op); }

  FrozenRewritePatternSet patterns;
  PatternApplicator applicator;
  OpPredicate isChosen;
  SmallVector<Operation *> stack;
  DenseSet<Operation *> pending;
};
} // namespace

template <typename... Dialects>
static bool isIn(Operation *op) {
  return isa_and_present<Dialects...>(op->getDialect());
}

/// The math ops here have no LLVM intrinsic, or lose precision on the way.
static bool needsExpansion(Operation *op) {
  return isIn<affine::AffineDialect, shape::ShapeDialect>(op) ||
         isa<memref::ReallocOp, math::AcoshOp, math::AsinhOp, math::AtanhOp,
             math::CbrtOp, math::ErfOp, math::ErfcOp, math::ExpM1Op,
             math::Log1pOp>(op);
}

static RewritePatternSet getExpansionPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  populateMathToLibmConversionPatterns(patterns);
  populateConvertShapeConstraintsConversionPatterns(patterns);
  return patterns;
}

static RewritePatternSet getControlFlowPatterns(MLIRContext *context) {
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  return patterns;
}

static RewritePatternSet getVectorPatterns(MLIRContext *context) {
  using namespace vector;
  RewritePatternSet patterns(context);
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorAccessPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerReduction);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  MaskOp::getCanonicalizationPatterns(patterns, context);
  return patterns;
}

static LogicalResult lowerLinalg(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  for (Operation *op : collect(
           module, [](Operation *op) { return isa<linalg::LinalgOp>(op); })) {
    rewriter.setInsertionPoint(op);
    if (failed(linalg::linalgOpToLoops(rewriter, cast<linalg::LinalgOp>(op))))
      return op->emitOpError("cannot be lowered to loops");
    rewriter.eraseOp(op);
  }
  return success();
}

void jit::inlineBody(Operation *op) {
  IRRewriter rewriter(op);
  Block *body = &op->getRegion(0).front();
  Operation *yield = body->getTerminator();
  rewriter.inlineBlockBefore(body, op);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

/// Constraints are assertions by now, so witnesses mean nothing.
static void eraseWitnesses(ModuleOp module) {
  SmallVector<Operation *> ops = collect(module, isIn<shape::ShapeDialect>);
  llvm::erase_if(ops, llvm::IsaPred<shape::AssumingYieldOp>);
  for (Operation *op : llvm::reverse(ops)) {
    if (isa<shape::AssumingOp>(op))
      inlineBody(op);
    else if (op->use_empty())
      op->erase();
  }
}

struct Lowering::Impl {
  Impl(MLIRContext *context, StringRef extraLowering)
      : context(context), extraLowering(extraLowering),
        expansion(getExpansionPatterns(context), needsExpansion),
        controlFlow(getControlFlowPatterns(context), isIn<scf::SCFDialect>),
        vectorPatterns(getVectorPatterns(context)), converter(context) {
    // The executor has one address space.
    converter.addTypeAttributeConversion([](BaseMemRefType type, Attribute) {
      return IntegerAttr::get(IntegerType::get(type.getContext(), 64), 0);
    });
  }

  void lowerVectors(ModuleOp module);
  LogicalResult convertToLLVM(ModuleOp module);

  MLIRContext *context;
  std::string extraLowering;
  Expansion expansion, controlFlow;
  FrozenRewritePatternSet vectorPatterns;

  LLVMTypeConverter converter;
  Linkage linkage;
  /// These hold the patterns of the dialects that were loaded at the time.
  size_t loadedDialects = 0;
  std::optional<LLVMConversionTarget> target;
  FrozenRewritePatternSet llvmPatterns;
};

static LogicalResult runExtraLowering(ModuleOp module, StringRef pipeline) {
  if (pipeline.empty())
    return success();
  PassManager passes(module->getName());
  std::string error;
  llvm::raw_string_ostream stream(error);
  if (failed(parsePassPipeline(pipeline, passes, stream)))
    return module.emitError("bad extra lowering: ") << error;
  return passes.run(module);
}

/// MLIR lowers such a cast to nothing, which reads the buffer with elements of
/// the wrong width.
static LogicalResult refuseBufferCasts(ModuleOp module) {
  for (Operation *op : collect(module, [](Operation *op) {
         return isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
                isa<BaseMemRefType>(op->getResult(0).getType());
       }))
    if (!getElementTypeOrSelf(op->getOperand(0)).isInteger(64) &&
        !getElementTypeOrSelf(op->getResult(0)).isInteger(64))
      return op->emitOpError("on a memref has no correct lowering");
  return success();
}

/// Runs the passes for ops that few programs have.
static LogicalResult lowerRareOps(ModuleOp module) {
  bool hasDealloc = false, hasUnrankedClone = false, hasPower = false;
  module.walk([&](Operation *op) {
    hasDealloc |= isa<bufferization::DeallocOp>(op);
    hasUnrankedClone |= isa<bufferization::CloneOp>(op) &&
                        isa<UnrankedMemRefType>(op->getResult(0).getType());
    hasPower |= isa<math::IPowIOp>(op);
  });
  PassManager passes(module->getName());
  passes.enableVerifier(false);
  if (hasDealloc)
    passes.addPass(bufferization::createLowerDeallocationsPass());
  if (hasUnrankedClone)
    passes.addPass(createConvertBufferizationToMemRefPass());
  if (hasPower)
    passes.addPass(createConvertMathToFuncs());
  return passes.empty() ? success() : passes.run(module);
}

void Lowering::Impl::lowerVectors(ModuleOp module) {
  SmallVector<Operation *> ops = collect(module, [](Operation *op) {
    return isIn<vector::VectorDialect>(op) && !isa<vector::PrintOp>(op);
  });
  if (ops.empty())
    return;
  (void)applyOpPatternsGreedily(
      ops, vectorPatterns,
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
  expansion.run(module);
}

LogicalResult Lowering::Impl::convertToLLVM(ModuleOp module) {
  std::vector<Dialect *> dialects = context->getLoadedDialects();
  if (dialects.size() != loadedDialects) {
    loadedDialects = dialects.size();
    target.emplace(*context);
    target->addLegalOp<ModuleOp>();
    RewritePatternSet patterns(context);
    for (Dialect *dialect : dialects)
      if (auto *lowering = dyn_cast<ConvertToLLVMPatternInterface>(dialect)) {
        lowering->loadDependentDialects(context);
        lowering->populateConvertToLLVMConversionPatterns(*target, converter,
                                                          patterns);
      }
    populateRuntimePatterns(converter, patterns, linkage);
    llvmPatterns = std::move(patterns);
  }
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  if (failed(applyFullConversion(module, *target, llvmPatterns, config)))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  return success();
}

Lowering::Lowering(MLIRContext &context, StringRef extraLowering) {
  context.loadDialect<affine::AffineDialect, arith::ArithDialect,
                      cf::ControlFlowDialect, LLVM::LLVMDialect,
                      memref::MemRefDialect, scf::SCFDialect>();
  impl = std::make_unique<Impl>(&context, extraLowering);
}

Lowering::~Lowering() = default;

FailureOr<Linkage> Lowering::run(ModuleOp module, StringRef entryName) {
  if (failed(runExtraLowering(module, impl->extraLowering)))
    return failure();
  auto entry = module.lookupSymbol<func::FuncOp>(entryName);
  if (!entry || entry.isExternal())
    return module.emitError("there is no func.func @")
           << entryName << " with a body";
  eraseUnreachable(module, entry);
  impl->linkage = Linkage();
  if (failed(convertTensorBoundaries(module)) ||
      failed(extractLinkage(module, impl->linkage)) ||
      failed(refuseBufferCasts(module)) || failed(lowerRareOps(module)) ||
      failed(lowerLinalg(module)))
    return failure();
  impl->linkage.signature = entry.getFunctionType();

  impl->expansion.run(module);
  eraseWitnesses(module);
  impl->lowerVectors(module);
  attachRuntime(module);
  impl->controlFlow.run(module);
  if (failed(impl->convertToLLVM(module)))
    return failure();
  return std::move(impl->linkage);
}
