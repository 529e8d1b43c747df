// Ways of wiring values that have bugs of their own, such as a loop that yields
// one buffer twice. A reduction that added one could slide to such a bug, and a
// reduced program that still has one needs it.

#ifndef BUFSMITH_HARNESS_TRIAGE_TRAITS_H
#define BUFSMITH_HARNESS_TRIAGE_TRAITS_H

#include "mlir/IR/BuiltinOps.h"

#include <set>

namespace bufsmith {

struct Trait {
  /// Of two traits that could explain one fault, the earlier kind does.
  enum Kind {
    // These mislead the analysis of which buffers alias.
    WhileYieldsOuter,
    HandsOutTwice,
    HandsOutConstant,
    BodyWritesOuter,
    BodyWritesInit,
    PassesTwice,
    WritesInLaterBlock,
    // These change the type of a call.
    Recursion,
    ReturnsCast,
    // These are shapes of the graph of blocks.
    SameSuccessor,
    UnreachableBlock,
    BlockLoop,
  };

  Kind kind;
  std::string text;

  bool isOfAliasing() const { return kind <= WritesInLaterBlock; }
  bool isOfCallTypes() const {
    return kind == Recursion || kind == ReturnsCast;
  }
  bool isOfBlocks() const { return kind >= SameSuccessor; }
  bool handsOutAlias() const {
    return kind == HandsOutTwice || kind == HandsOutConstant;
  }
  auto operator<=>(const Trait &) const = default;
};

using Traits = std::set<Trait>;
Traits findTraits(mlir::ModuleOp module);

/// Whether a callee returns a memref that it did not allocate. Passes may
/// return a copy instead, so a program must not count on the two being one.
bool returnsBorrowedMemref(mlir::ModuleOp module);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_TRIAGE_TRAITS_H
