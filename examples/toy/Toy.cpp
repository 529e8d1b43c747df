// The toy dialect's bufferization model, which is wrong on purpose, and its
// lowering.

#include "Toy.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace toy;

#include "ToyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "ToyOps.cpp.inc"

namespace {
struct ReverseModel
    : BufferizableOpInterface::ExternalModel<ReverseModel, ReverseOp> {
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    return operand == cast<ReverseOp>(op).getSourceMutable();
  }

  bool bufferizesToMemoryWrite(Operation *op, OpOperand &operand,
                               const AnalysisState &) const {
    return operand == cast<ReverseOp>(op).getDestMutable();
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &operand,
                                      const AnalysisState &state) const {
    if (!bufferizesToMemoryWrite(op, operand, state))
      return {};
    return {{op->getResult(0), BufferRelation::Equivalent}};
  }

  /// The bug: this lets the source and the destination share a buffer, whose
  /// first half is then overwritten before it is read. False is right.
  bool bufferizesToElementwiseAccess(Operation *, const AnalysisState &,
                                     ArrayRef<OpOperand *>) const {
    return true;
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    auto reverse = cast<ReverseOp>(op);
    auto source = getBuffer(rewriter, reverse.getSource(), options, state);
    auto dest = getBuffer(rewriter, reverse.getDest(), options, state);
    if (failed(source) || failed(dest))
      return failure();
    ReverseBufferOp::create(rewriter, op->getLoc(), *source, *dest);
    replaceOpWithBufferizedValues(rewriter, op, *dest);
    return success();
  }
};

struct ToyToLoops : PassWrapper<ToyToLoops, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyToLoops)

  StringRef getArgument() const override { return "toy-to-loops"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<arith::ArithDialect, memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    getOperation()->walk([](ReverseBufferOp op) {
      ImplicitLocOpBuilder b(op.getLoc(), op);
      Value zero = arith::ConstantIndexOp::create(b, 0);
      Value one = arith::ConstantIndexOp::create(b, 1);
      Value size = memref::DimOp::create(b, op.getSource(), zero);
      Value last = arith::SubIOp::create(b, size, one);
      auto loop = scf::ForOp::create(b, zero, size, one);
      b.setInsertionPointToStart(loop.getBody());
      Value to = loop.getInductionVar();
      Value from = arith::SubIOp::create(b, last, to);
      Value element = memref::LoadOp::create(b, op.getSource(), from);
      memref::StoreOp::create(b, element, op.getDest(), to);
      op.erase();
    });
  }
};
} // namespace

void ToyDialect::initialize() {
  addOperations<ReverseOp, ReverseBufferOp>();
  ReverseOp::attachInterface<ReverseModel>(*getContext());
}

void toy::registerPasses() { PassRegistration<ToyToLoops>(); }
