// A dialect plugin with one op, `outside.clear`, which gives its operand with
// the first element set to zero. With the attribute `hides_write`, its
// bufferization model is wrong on purpose.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace {
class ClearOp : public Op<ClearOp, OpTrait::OneOperand, OpTrait::OneResult,
                          BufferizableOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ClearOp)
  using Op::Op;

  static StringRef getOperationName() { return "outside.clear"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    OpAsmParser::UnresolvedOperand operand;
    Type &type = state.types.emplace_back();
    return failure(parser.parseOperand(operand) ||
                   parser.parseOptionalAttrDict(state.attributes) ||
                   parser.parseColonType(type) ||
                   parser.resolveOperand(operand, type, state.operands));
  }

  void print(OpAsmPrinter &printer) {
    printer << ' ' << getOperand();
    printer.printOptionalAttrDict((*this)->getAttrs());
    printer << " : " << getOperand().getType();
  }

  bool bufferizesToMemoryRead(OpOperand &, const AnalysisState &) {
    return true;
  }

  bool bufferizesToMemoryWrite(OpOperand &, const AnalysisState &) {
    return !(*this)->hasAttr("hides_write");
  }

  AliasingValueList getAliasingValues(OpOperand &, const AnalysisState &) {
    return {{(*this)->getResult(0), BufferRelation::Equivalent}};
  }

  LogicalResult bufferize(RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) {
    FailureOr<Value> buffer = getBuffer(rewriter, getOperand(), options, state);
    if (failed(buffer))
      return failure();
    Value first = arith::ConstantIndexOp::create(rewriter, getLoc(), 0);
    Value zero = arith::ConstantOp::create(
        rewriter, getLoc(),
        rewriter.getZeroAttr(getElementTypeOrSelf(*buffer)));
    memref::StoreOp::create(rewriter, getLoc(), zero, *buffer, first);
    replaceOpWithBufferizedValues(rewriter, *this, *buffer);
    return success();
  }
};

class OutsideDialect : public Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OutsideDialect)

  explicit OutsideDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<OutsideDialect>()) {
    addOperations<ClearOp>();
  }

  static StringRef getDialectNamespace() { return "outside"; }
};
} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT DialectPluginLibraryInfo
mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "Outside", "1",
      [](DialectRegistry *registry) { registry->insert<OutsideDialect>(); }};
}
