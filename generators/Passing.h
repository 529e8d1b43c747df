// Chooses the operands of terminators, branches and calls.

#ifndef BUFSMITH_GENERATORS_PASSING_H
#define BUFSMITH_GENERATORS_PASSING_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

/// Values that are passed on together.
struct Bundle {
  llvm::SmallVector<mlir::Value> values;
  llvm::SmallVector<Form> forms;
};

llvm::SmallVector<mlir::Type> getTypes(llvm::ArrayRef<Form> forms);
/// Appends a block to `region` with an argument for each form.
mlir::Block *addBlock(ProgramBuilder &b, mlir::Region &region,
                      llvm::ArrayRef<Form> forms = {});

/// One kind of place where values are passed on. It registers a role, named
/// `SITE-ROLE`, for each kind of value, and passes that kind only in programs
/// that drew the role.
class Passing {
public:
  /// The share of programs that have each role.
  struct Shares {
    double twice = 0.3, constant = 0.5, view = 0.7, cast = 0.5, argument = 0.9,
           outer = 0.9;
  };

  /// With `mayCopy`, a pass may put a copy in the place of a passed buffer.
  Passing(llvm::StringRef site, Shares shares, bool mayCopy = false);

  /// A value for each form. A scalar form, which comes last, gets the digest of
  /// the current scope.
  llvm::SmallVector<mlir::Value> pass(ProgramBuilder &b,
                                      llvm::ArrayRef<Form> forms,
                                      Filter filter = nullptr) const;
  /// One value of a shaped form, to go with `others`.
  mlir::Value passOne(ProgramBuilder &b, const Form &form,
                      mlir::ValueRange others, Filter filter = nullptr) const;
  /// Up to `most` shaped values of any form. `most` is at least two.
  Bundle choose(ProgramBuilder &b, unsigned most,
                Filter filter = nullptr) const;
  /// As `choose`, and often with the digest of the current scope. Now and then
  /// there is only the digest.
  Bundle chooseResults(ProgramBuilder &b, unsigned most,
                       Filter filter = nullptr) const;

private:
  const Feature *getRole(Origin origin) const;
  mlir::Value pickOrMake(ProgramBuilder &b, const Form *form,
                         mlir::ValueRange others, Filter filter) const;

  const Feature twice, constant, view, cast, argument, outer;
  const bool mayCopy;
};

/// For the terminators of regions that run at most once.
extern const Passing yieldPassing;
extern const Passing loopInitPassing, loopYieldPassing;

/// Fills `region`, which runs at most once, up to a terminator that `yield`
/// builds. The first region of an op chooses its `results`.
void buildYieldingRegion(ProgramBuilder &b, mlir::Region &region,
                         std::optional<llvm::SmallVector<Form>> &results,
                         llvm::function_ref<void(mlir::ValueRange)> yield,
                         bool canBranch = false);

/// Fills `count` regions that yield alike through the op called `terminator`,
/// then moves them into the op that `create` builds for their result types.
/// Declines if there is no room.
bool buildAlternatives(
    ProgramBuilder &b, llvm::StringRef terminator, unsigned count,
    bool canBranch,
    llvm::function_ref<mlir::Operation *(mlir::TypeRange)> create);

/// Two forms of one type, each for one side of a condition.
struct UnlikeSizes {
  std::array<Form, 2> forms;
  PerInput takesFirst;
  /// The sizes of whichever side each input takes.
  Form merged;
};

/// Draws the condition that chooses between two forms of one type.
UnlikeSizes mergeSizes(ProgramBuilder &b, const Form &first,
                       const Form &second);
/// Declines if there is no room for a region.
std::optional<UnlikeSizes> drawUnlikeSizes(ProgramBuilder &b);

/// The values that a loop starts with, often with a running digest.
Bundle chooseLoopInits(ProgramBuilder &b);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_PASSING_H
