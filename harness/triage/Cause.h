// Says what sets a reduced case apart from those of other bugs. Reduction turns
// whatever does not matter into a few plain ops, so the cause is what is left:
// the guilty pass, the options it needs, the other ops, and how they are wired.

#ifndef BUFSMITH_HARNESS_TRIAGE_CAUSE_H
#define BUFSMITH_HARNESS_TRIAGE_CAUSE_H

#include "harness/Outcome.h"
#include "mlir/IR/BuiltinOps.h"

#include <set>

namespace bufsmith {

/// Whether `op` just makes, reads, writes or hands on data in the simplest way.
bool isPlainOp(mlir::Operation *op);

/// Ways of wiring values that have bugs of their own, such as "scf.for yields
/// one buffer twice". A reduction that added one could slide to such a bug.
using Traits = std::set<std::string>;
Traits findTraits(mlir::ModuleOp module);

/// Whether a callee returns a memref that it did not allocate. Passes may
/// return a copy instead, so a program must not count on the two being one.
bool returnsBorrowedMemref(mlir::ModuleOp module);

/// `message` without the names, numbers and types that vary between programs.
std::string generalize(llvm::StringRef message);

/// One cause shows in several ways: a missing alias as a wrong value or as a
/// write to a constant, a wrong ownership as any kind of bad free.
llvm::StringRef getFamily(Verdict verdict);

/// What must stay the same, beside the verdict, for a fault to be the same.
std::string getSymptom(const Outcome &outcome);

/// The cause of a crash whose place says more than the ops that led there,
/// which are hard to reduce when it depends on the state of the heap; else
/// empty.
std::string describeCrashPlace(const Outcome &outcome);

/// `module` is the reduced program, and `outcome` names its guilty pass.
std::string describeCause(mlir::ModuleOp module, const Outcome &outcome);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_TRIAGE_CAUSE_H
