// The alloc-copy-everything bufferization. It runs no analysis, writes no
// buffer that anything else can see, and frees nothing.

#ifndef BUFSMITH_ORACLES_REFERENCE_H
#define BUFSMITH_ORACLES_REFERENCE_H

#include "llvm/ADT/StringRef.h"

namespace bufsmith {

/// The reference is a module pass, so that it is judged like any pipeline.
constexpr llvm::StringLiteral referencePass = "bufsmith-reference";

void registerReferencePass();

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_REFERENCE_H
