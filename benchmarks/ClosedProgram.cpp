#include "benchmarks/ClosedProgram.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracles/Externals.h"

using namespace bufsmith;
using namespace mlir;

static Value buildArgument(ImplicitLocOpBuilder &b, TypedAttr data, Type type,
                           StringRef globalName) {
  if (!isa<MemRefType>(type)) {
    Value constant = arith::ConstantOp::create(b, data);
    return isa<TensorType>(type)
               ? b.createOrFold<tensor::CastOp>(type, constant)
               : constant;
  }
  auto shaped = cast<ShapedType>(data.getType());
  auto plain = MemRefType::get(shaped.getShape(), shaped.getElementType());
  ImplicitLocOpBuilder beforeMain(b.getLoc(), b.getBlock()->getParentOp());
  memref::GlobalOp::create(beforeMain, globalName, b.getStringAttr("private"),
                           plain, data, /*constant=*/false, IntegerAttr());
  return b.createOrFold<memref::CastOp>(
      type, memref::GetGlobalOp::create(b, plain, globalName).getResult());
}

static void buildPrint(ImplicitLocOpBuilder &b, Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type) {
    vector::PrintOp::create(b, value);
    return;
  }
  OpBuilder::InsertionGuard guard(b);
  SmallVector<Value> at;
  for (int64_t dim : llvm::seq(type.getRank())) {
    Value zero = arith::ConstantIndexOp::create(b, 0);
    Value one = arith::ConstantIndexOp::create(b, 1);
    Value size = linalg::createOrFoldDimOp(b, b.getLoc(), value, dim);
    auto loop = scf::ForOp::create(b, zero, size, one);
    b.setInsertionPointToStart(loop.getBody());
    at.push_back(loop.getInductionVar());
  }
  buildPrint(b, isa<TensorType>(type)
                    ? tensor::ExtractOp::create(b, value, at).getResult()
                    : memref::LoadOp::create(b, value, at).getResult());
}

void benchmark::closeProgram(GeneratedProgram &program) {
  ModuleOp module = *program.module;
  supplyExternals(module);
  auto entry = module.lookupSymbol<func::FuncOp>("main");
  entry.setSymName("entry");

  auto b = ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  auto main =
      func::FuncOp::create(b, "main", b.getFunctionType({}, b.getI32Type()));
  b.setInsertionPointToStart(main.addEntryBlock());
  SmallVector<Value> arguments;
  for (auto [i, type] : llvm::enumerate(entry.getArgumentTypes()))
    arguments.push_back(
        buildArgument(b, cast<TypedAttr>(program.inputs.front()[i]), type,
                      "argument" + std::to_string(i)));
  for (Value result : func::CallOp::create(b, entry, arguments).getResults())
    buildPrint(b, result);
  func::ReturnOp::create(
      b, arith::ConstantIntOp::create(b, 0, /*width=*/32).getResult());
}
