// Converts between the engine's calls and observations and the executor's
// bytes.

#ifndef BUFSMITH_HARNESS_JIT_MARSHAL_H
#define BUFSMITH_HARNESS_JIT_MARSHAL_H

#include "harness/jit/Lowering.h"
#include "harness/jit/Protocol.h"
#include "oracles/Execution.h"

namespace bufsmith::jit {

/// The distance between two integers, indices or floats in a buffer.
int64_t getElementBytes(mlir::Type elementType);

/// The elements of `datum`, `stride` bytes apart; poison where undefined.
std::string toBytes(const Datum &datum, int64_t stride);

/// How a scalar, vector or memref lies in a frame. Its `elementBytes` is set
/// only if `type` is representable.
wire::ValueLayout getLayout(mlir::Type type);

/// Fails if `call` does not suit `signature`.
llvm::Expected<wire::Run>
encodeCall(const Call &call, mlir::FunctionType signature, size_t frameWords);

Observation decodeReport(const wire::Report &report, const Call &call,
                         const Linkage &linkage);

Fault explainTrap(const wire::Trap &trap, const Linkage &linkage);

/// Such as "the 16-byte buffer from memref.alloc at a.mlir:3:8".
std::string describeBlock(const wire::Block &block, const Linkage &linkage);

} // namespace bufsmith::jit

#endif // BUFSMITH_HARNESS_JIT_MARSHAL_H
