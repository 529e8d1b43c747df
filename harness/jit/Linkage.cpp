// Settles what a program takes from outside its functions: its boundaries, its
// globals and its external functions.

#include "harness/jit/Lowering.h"
#include "harness/jit/Marshal.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Transforms/RegionUtils.h"
#include "oracles/Externals.h"

using namespace mlir;
using namespace bufsmith;

void jit::eraseUnreachable(ModuleOp module, func::FuncOp entry) {
  IRRewriter rewriter(module.getContext());
  SymbolTable symbols(module);
  SetVector<Operation *> reached;
  reached.insert(entry);
  for (size_t next = 0; next < reached.size(); ++next) {
    Operation *definition = reached[next];
    (void)eraseUnreachableBlocks(rewriter, definition->getRegions());
    for (const auto &use : SymbolTable::getSymbolUses(definition)
                               .value_or(std::vector<SymbolTable::SymbolUse>()))
      if (Operation *used =
              symbols.lookup(use.getSymbolRef().getRootReference()))
        reached.insert(used);
  }
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*module.getBody())))
    if (!reached.contains(&op))
      op.erase();
}

static bool hasTensor(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

LogicalResult jit::convertTensorBoundaries(ModuleOp module) {
  using namespace bufferization;
  bool foundTensor = false;
  WalkResult walk = module.walk([&](Operation *op) -> WalkResult {
    auto function = dyn_cast<func::FuncOp>(op);
    if (function ? !hasTensor(function.getArgumentTypes())
                 : !hasTensor(op->getOperandTypes()) &&
                       !hasTensor(op->getResultTypes()))
      return success();
    foundTensor = true;
    // These write no tensor, so they need no analysis. The tensor ops are those
    // of `supplyExternals`.
    if (isa<func::FuncOp, func::CallOp, func::ReturnOp, BranchOpInterface,
            ToBufferOp, ToTensorOp, tensor::DimOp, tensor::ExtractOp,
            tensor::SplatOp>(op))
      return success();
    return op->emitOpError("is not bufferized");
  });
  if (walk.wasInterrupted() || !foundTensor)
    return failure(walk.wasInterrupted());

  OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.setFunctionBoundaryTypeConversion(
      LayoutMapOption::FullyDynamicLayoutMap);
  BufferizationState state;
  return bufferizeModuleOp(module, options, state);
}

static FailureOr<std::string> getInitialBytes(memref::GlobalOp global) {
  MemRefType type = global.getType();
  if (global.isExternal())
    return global.emitOpError("has no definition");
  if (!isRepresentable(type) || !type.getLayout().isIdentity())
    return global.emitOpError("has a type that the JIT does not support");
  int64_t elementBytes = jit::getElementBytes(type.getElementType());
  FailureOr<Placement> placement =
      place(type, type.getShape(), /*scatter=*/false);
  if (failed(placement) ||
      placement->allocationSize > wire::maxReportedElements)
    return global.emitOpError("is too large for the JIT");
  size_t size = placement->allocationSize * elementBytes;
  if (global.isUninitialized())
    return std::string(size, wire::poison);

  Attribute value = global.getInitialValueAttr();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    AsmResourceBlob *blob = resource.getRawHandle().getBlob();
    if (!blob || blob->getData().size() != size)
      return global.emitOpError("lacks the data of its resource");
    return std::string(blob->getData().data(), size);
  }
  llvm::Expected<Datum> datum = Datum::fromAttribute(value, type);
  if (!datum)
    return global.emitError(toString(datum.takeError()));
  return jit::toBytes(*datum, elementBytes);
}

static bool isPrintFunction(func::FuncOp function) {
  StringRef name = function.getName();
  return function.getNumResults() == 0 &&
         (printsItsOperand(name) || printsPunctuation(name));
}

static bool isMathFunction(func::FuncOp function) {
  FunctionType type = function.getFunctionType();
  if (type.getNumResults() != 1)
    return false;
  Type real = type.getResult(0);
  StringRef name = function.getName();
  return (real.isF64() || (real.isF32() && name.consume_back("f"))) &&
         llvm::is_contained(wire::mathFunctions, name) &&
         llvm::all_of(type.getInputs(),
                      [&](Type input) { return input == real; });
}

LogicalResult jit::extractLinkage(ModuleOp module, Linkage &linkage) {
  for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
    if (auto global = dyn_cast<memref::GlobalOp>(op)) {
      FailureOr<std::string> bytes = getInitialBytes(global);
      if (failed(bytes))
        return failure();
      linkage.globalIndices[global.getSymNameAttr()] = linkage.globals.size();
      linkage.globalNames.push_back(global.getSymNameAttr());
      linkage.globals.push_back({std::move(*bytes), global.getConstant()});
      global.erase();
    } else if (auto function = dyn_cast<func::FuncOp>(op)) {
      // Attributes such as `llvm.emit_c_interface` would change the ABI.
      function->setDiscardableAttrs(ArrayRef<NamedAttribute>());
      function.removeArgAttrsAttr();
      function.removeResAttrsAttr();
      if (!function.isExternal() || isMathFunction(function))
        continue;
      if (!isPrintFunction(function))
        return function.emitError("the external function @")
               << function.getName() << " is not in the JIT's runtime";
      linkage.printFunctions.insert(function.getName());
      function.erase();
    }
  }
  module->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  return success();
}
