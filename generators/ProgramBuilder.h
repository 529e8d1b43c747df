// The builder that op generators are given. It tracks the values in scope, and
// finds or makes the operands that an op asks for.

#ifndef BUFSMITH_GENERATORS_PROGRAMBUILDER_H
#define BUFSMITH_GENERATORS_PROGRAMBUILDER_H

#include "generators/Function.h"
#include "generators/Pipelines.h"
#include "mlir/IR/Builders.h"

#include <deque>

namespace bufsmith {

class OpGenerator;
class ProgramBuilder;

using Filter = llvm::function_ref<bool(const Fact &)>;

/// While it lives, values are defined in it, and afterwards they are out of
/// reach. With a block, ops go at the end of that block meanwhile.
class Scope {
public:
  struct Options {
    /// How often it runs at most, each time the enclosing scope does.
    int64_t trips = 1;
    /// Its trips may run in any order or at once.
    bool isParallel = false;
    /// Its region may have several blocks.
    bool canBranch = false;
    /// Makes it the body of that function.
    Function *function = nullptr;
  };

  Scope(ProgramBuilder &b, mlir::Block *block, Options options);
  Scope(ProgramBuilder &b, mlir::Block *block) : Scope(b, block, Options()) {}
  Scope(const Scope &) = delete;
  ~Scope();

  /// The values defined in it that no digest has covered yet.
  llvm::ArrayRef<Fact *> getOpenValues() const {
    return llvm::ArrayRef(function.values).drop_front(firstOpenValue);
  }

  ProgramBuilder &b;
  Scope *const parent;
  Function &function;
  const bool canBranch;
  const bool isParallel;
  /// Within its function, and within the whole program.
  const unsigned depth, nesting;
  /// How often it runs at most, in one call and in the whole program.
  const int64_t tripsPerCall, trips;
  /// An `i32` that depends on the values before `firstOpenValue`, or null.
  mlir::Value digest;
  size_t firstOpenValue;

private:
  const size_t firstValue, firstIndex;
  std::optional<mlir::OpBuilder::InsertionGuard> guard;
};

class ProgramBuilder : public mlir::ImplicitLocOpBuilder,
                       private mlir::OpBuilder::Listener {
public:
  ProgramBuilder(mlir::ModuleOp module, Choices &choices, Swarm &swarm,
                 llvm::SmallVector<Form> pool, int64_t budget);

  /// Builds one op, chosen by weight, and what it needs. The op uses `focus` if
  /// it can.
  void addStatement(mlir::Value focus = {});
  /// Builds one of the statements called `names` that the swarm allows, on
  /// `operand` if it can. Returns its last defined tensor, or else `operand`.
  mlir::Value applyOneOf(llvm::ArrayRef<llvm::StringRef> names,
                         mlir::Value operand);
  /// Builds up to `most` statements, as far as the budget goes.
  void addStatements(unsigned most);
  bool hasBudget() const { return budget > 0; }
  /// Whether there is room for a region that runs `trips` times.
  bool canNest(int64_t trips = 1) const;

  /// Makes `value` an operand for later ops.
  Fact &define(mlir::Value value, Form form, Origin origin = Origin::Computed);
  void defineMerged(mlir::ValueRange values, llvm::ArrayRef<Form> forms);
  Fact &defineScalar(mlir::Value value);
  /// `result` is `destination` with some or all elements replaced.
  Fact &defineUpdate(mlir::Value result, mlir::Value destination);
  Fact &defineView(mlir::Value view, mlir::Value source, Form form);
  Fact &getFact(mlir::Value value) { return *factsByValue.at(value); }
  const Form &getForm(mlir::Value value) { return getFact(value).form; }

  /// A value in scope whose elements are all defined, or null. Prefers values
  /// that are recent, unused or stale.
  mlir::Value pick(Filter filter);
  /// As `pick`, but its elements may be undefined.
  mlir::Value pickAny(Filter filter);
  /// As `pick` among shaped values, but may make one of the pool's forms.
  mlir::Value pickShaped(llvm::function_ref<bool(const Form &)> filter);
  mlir::Value pickShaped();
  mlir::Value pickWithElements();
  /// A defined value of `form`, old or new.
  mlir::Value obtain(const Form &form);
  /// A new defined value of a shaped `form`.
  mlir::Value makeNew(const Form &form,
                      llvm::function_ref<bool(Origin)> allows = nullptr);
  /// As `makeNew`, but null unless a source with an allowed origin obliges.
  mlir::Value tryToMake(const Form &form,
                        llvm::function_ref<bool(Origin)> allows);
  mlir::Value obtainScalar(mlir::Type type);

  mlir::Value addParameter(Form form, std::optional<PerInput> known = {});
  /// Whether the signature is still short enough for a parameter that is not
  /// strictly needed.
  bool hasRoomForParameter() const;
  /// A scalar or vector constant, shared by the whole function.
  mlir::Value getConstant(mlir::TypedAttr value);
  /// A scalar or dense attribute of small integers that differ from those made
  /// shortly before.
  mlir::TypedAttr makeData(mlir::Type type);
  /// `prefix` and a number not used before.
  std::string makeSymbolName(llvm::StringRef prefix);
  /// Adds an op to the module, ahead of the functions.
  mlir::ImplicitLocOpBuilder atModuleStart();

  Scope &getScope() const { return *scope; }
  Function &getFunction() const { return scope->function; }

  mlir::ModuleOp module;
  Choices &choices;
  Swarm &swarm;
  const llvm::SmallVector<Form> pool;
  PipelineLimits limits;
  std::deque<Function> functions;
  /// The mutable global that holds tensors of each type.
  llvm::DenseMap<mlir::Type, mlir::Operation *> globals;

private:
  friend class Scope;

  /// The generators that this program may use, with their weights.
  struct Menu {
    llvm::SmallVector<const OpGenerator *> generators;
    llvm::SmallVector<double> weights;
  };

  /// Returns the values that the statement defines.
  llvm::SmallVector<Fact *> buildFromMenu(const Menu &menu, mlir::Value focus);
  void notifyOperationInserted(mlir::Operation *op,
                               InsertPoint previous) override;

  Menu statements, sources;
  Scope *scope = nullptr;
  std::deque<Fact> facts;
  llvm::DenseMap<mlir::Value, Fact *> factsByValue;
  mlir::Value focus;
  int64_t budget;
  unsigned lastDatum = 1, numSymbols = 0;
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_PROGRAMBUILDER_H
