// Says what sets a reduced case apart from those of other bugs. Reduction turns
// whatever does not matter into a few plain ops, so the cause is what is left:
// the guilty pass, the options it needs, and the guilty rewrite pattern, or
// else how values are wired, or else the other ops.

#ifndef BUFSMITH_HARNESS_TRIAGE_CAUSE_H
#define BUFSMITH_HARNESS_TRIAGE_CAUSE_H

#include "harness/Outcome.h"
#include "mlir/IR/BuiltinOps.h"

namespace bufsmith {

/// Whether `op` just makes, reads, writes or hands on data in the simplest way.
bool isPlainOp(mlir::Operation *op);

/// The inherent unit attributes that `op` has, such as `unsignedCmp`.
llvm::SmallVector<mlir::StringAttr> getFlags(mlir::Operation *op);

/// `message` without the names, numbers and types that vary between programs.
std::string generalize(llvm::StringRef message);

/// One cause shows in several ways: a missing alias as a wrong value or as a
/// write to a constant, a wrong ownership as any kind of bad free.
llvm::StringRef getFamily(Verdict verdict);

/// What must stay the same, beside the verdict, for a fault to be the same.
std::string getSymptom(const Outcome &outcome);

bool failsAssertion(const Outcome &outcome);

/// The cause of a crash whose place says more than the ops that led there,
/// which are hard to reduce when it depends on the state of the heap; else
/// empty.
std::string describeCrashPlace(const Outcome &outcome);

/// `module` is the reduced program, and `outcome` names its guilty pass.
std::string describeCause(mlir::ModuleOp module, const Outcome &outcome);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_TRIAGE_CAUSE_H
