// Builds the external functions and the vector adapter of a reproducer.

#include "reports/reproducer/Glue.h"

#include "harness/Program.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracles/Externals.h"

using namespace bufsmith;
using namespace mlir;

static constexpr StringRef adapterName = "adapter";

StringRef bufsmith::getDriverCallee(func::FuncOp entry) {
  bool hasVectors =
      any_of(entry.getArgumentTypes(), llvm::IsaPred<VectorType>) ||
      any_of(entry.getResultTypes(), llvm::IsaPred<VectorType>);
  return hasVectors ? adapterName : entry.getName();
}

static Type adapt(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? MemRefType::get(vector.getShape(), vector.getElementType())
                : type;
}

static SmallVector<Value> createIndices(ImplicitLocOpBuilder &builder,
                                        VectorType type, int64_t position) {
  return llvm::map_to_vector(
      delinearize(position, computeStrides(type.getShape())),
      [&](int64_t index) -> Value {
        return arith::ConstantIndexOp::create(builder, index);
      });
}

// Element by element, since a vector of i1 is packed and a memref is not.
static Value load(ImplicitLocOpBuilder &builder, Value memref,
                  VectorType type) {
  SmallVector<Value> elements;
  for (int64_t i : llvm::seq(type.getNumElements()))
    elements.push_back(memref::LoadOp::create(builder, memref,
                                              createIndices(builder, type, i)));
  return vector::FromElementsOp::create(builder, type, elements);
}

static Value store(ImplicitLocOpBuilder &builder, Value vector,
                   VectorType type) {
  Value memref =
      memref::AllocOp::create(builder, cast<MemRefType>(adapt(type)));
  for (int64_t i : llvm::seq(type.getNumElements())) {
    Value element = vector::ExtractOp::create(
        builder, vector, delinearize(i, computeStrides(type.getShape())));
    memref::StoreOp::create(builder, element, memref,
                            createIndices(builder, type, i));
  }
  return memref;
}

static void addAdapter(ImplicitLocOpBuilder builder, func::FuncOp entry) {
  auto declaration =
      func::FuncOp::create(builder, entry.getName(), entry.getFunctionType());
  declaration.setPrivate();
  auto adapter = func::FuncOp::create(
      builder, adapterName,
      builder.getFunctionType(
          llvm::map_to_vector(entry.getArgumentTypes(), adapt),
          llvm::map_to_vector(entry.getResultTypes(), adapt)));
  builder.setInsertionPointToEnd(adapter.addEntryBlock());

  SmallVector<Value> arguments(adapter.getArguments());
  for (auto [argument, type] : zip(arguments, entry.getArgumentTypes()))
    if (auto vector = dyn_cast<VectorType>(type))
      argument = load(builder, argument, vector);
  SmallVector<Value> results =
      func::CallOp::create(builder, declaration, arguments).getResults();
  for (Value &result : results)
    if (auto vector = dyn_cast<VectorType>(result.getType()))
      result = store(builder, result, vector);
  func::ReturnOp::create(builder, results);
}

std::string bufsmith::makeGlue(func::FuncOp entry) {
  OwnedModule glue = ModuleOp::create(entry.getLoc());
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(entry.getLoc(), glue->getBody());
  for (auto function :
       entry->getParentOfType<ModuleOp>().getOps<func::FuncOp>())
    if (function.isExternal())
      builder.clone(*function);
  supplyExternals(*glue);
  for (auto function : make_early_inc_range(glue->getOps<func::FuncOp>())) {
    if (function.isExternal())
      function.erase();
    else
      function.setPublic();
  }
  if (getDriverCallee(entry) == adapterName)
    addAdapter(builder, entry);
  return glue->getOps().empty() ? "" : printProgram(*glue);
}
