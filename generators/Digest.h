// Makes values reach a result, so that a wrong element shows.

#ifndef BUFSMITH_GENERATORS_DIGEST_H
#define BUFSMITH_GENERATORS_DIGEST_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

/// Whether nothing would show that the value is wrong.
bool isUnobserved(const Fact &fact);

/// One element of `shaped`, which must have elements.
mlir::Value buildElementRead(ProgramBuilder &b, mlir::Value shaped);
/// A scalar that depends on one or all of the elements of `shaped`.
mlir::Value buildRead(ProgramBuilder &b, mlir::Value shaped);

/// Writes to the tensor `alias` or to one that may share its buffer, and then
/// reads the other.
void exposeAliasing(ProgramBuilder &b, mlir::Value alias);

/// The form of a digest.
Form getDigestForm(ProgramBuilder &b);
/// A scalar that depends on the unobserved values of the current scope, apart
/// from those that are `passed` on beside it.
mlir::Value buildDigest(ProgramBuilder &b, mlir::ValueRange passed = {});
/// Digests all but the latest `kept` values of the current scope, so that they
/// do not live to its end.
void digestOldValues(ProgramBuilder &b, size_t kept);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_DIGEST_H
