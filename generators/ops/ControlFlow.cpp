// Generators for the cf dialect. Each adds blocks to the current region, and
// leaves the builder in the block where their paths meet again.

#include "generators/Calls.h"
#include "generators/Digest.h"
#include "generators/OpGenerator.h"
#include "generators/Passing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace bufsmith;
using namespace mlir;

static const Passing branchPassing("branch", {.twice = 0.15});
static const Feature sameSuccessor("repeated-successor", {0.22, 0.5});
static const Feature unreachable("unreachable-block", {0.1, 0.5});
static const Feature skippedLoop("cf-loop-skipped", {0.6, 0.6});
static const Feature liveAfterLoop("cf-loop-live-out", {0.6, 0.6});

static bool canBranch(ProgramBuilder &b, int64_t trips = 1) {
  return b.getScope().canBranch && b.canNest(trips);
}

static Block *addSuccessor(ProgramBuilder &b, ArrayRef<Form> forms = {}) {
  b.limits.needsFunctionBoundaries |= !forms.empty();
  return addBlock(b, *b.getInsertionBlock()->getParent(), forms);
}

static void continueIn(ProgramBuilder &b, Block *block, ArrayRef<Form> forms) {
  Region &region = *block->getParent();
  block->moveBefore(&region, region.end());
  b.setInsertionPointToEnd(block);
  b.defineMerged(block->getArguments(), forms);
}

/// A branch target and its operands.
using Edge = std::pair<Block *, SmallVector<Value>>;

static void buildConditionalBranch(ProgramBuilder &b, Edge first, Edge second) {
  if (b.choices.chance(0.5))
    std::swap(first, second);
  cf::CondBranchOp::create(b, drawCondition(b), first.first, first.second,
                           second.first, second.second);
}

/// Adds a block that starts from values of the current one, and that `finish`
/// ends.
static Edge buildArm(ProgramBuilder &b, function_ref<void()> finish) {
  Bundle given;
  if (b.choices.chance(0.3))
    given = branchPassing.choose(b, 2);
  Block *arm = addSuccessor(b, given.forms);
  Scope scope(b, arm, {.canBranch = true});
  b.defineMerged(arm->getArguments(), given.forms);
  b.addStatements(3);
  finish();
  return {arm, given.values};
}

static bool buildBranch(ProgramBuilder &b) {
  if (!canBranch(b))
    return false;
  Bundle passed = branchPassing.choose(b, 2);
  Block *next = addSuccessor(b, passed.forms);
  cf::BranchOp::create(b, next, passed.values);
  continueIn(b, next, passed.forms);
  return true;
}
static const OpGenerator branch("cf.br", {0.05, 3}, buildBranch, Level::Both);

static bool buildDiamond(ProgramBuilder &b) {
  if (!canBranch(b))
    return false;
  Block *merge = nullptr;
  SmallVector<Form> forms;
  // The first edge to the merge block decides what it takes.
  auto passToMerge = [&](bool endsScope) -> Edge {
    if (merge) {
      SmallVector<Value> values;
      for (const Form &form : forms)
        values.push_back(form.isShaped()
                             ? branchPassing.passOne(b, form, values)
                         : endsScope ? buildDigest(b, values)
                                     : b.obtain(form));
      return {merge, values};
    }
    Bundle bundle = endsScope ? branchPassing.chooseResults(b, 2)
                              : branchPassing.choose(b, 2);
    forms = bundle.forms;
    merge = addSuccessor(b, forms);
    return {merge, bundle.values};
  };
  auto joinMerge = [&] {
    auto [block, values] = passToMerge(/*endsScope=*/true);
    cf::BranchOp::create(b, block, values);
  };

  bool isRepeated = b.swarm.takes(sameSuccessor);
  Edge first =
      isRepeated ? passToMerge(/*endsScope=*/false) : buildArm(b, joinMerge);
  Edge second = isRepeated || b.choices.chance(0.5)
                    ? passToMerge(/*endsScope=*/false)
                    : buildArm(b, joinMerge);
  if (b.swarm.takes(unreachable))
    buildArm(b, joinMerge);
  buildConditionalBranch(b, first, second);
  continueIn(b, merge, forms);
  return true;
}
static const OpGenerator diamond("cf.cond_br", {0.13, 6}, buildDiamond,
                                 Level::Both);

static bool buildEarlyReturn(ProgramBuilder &b) {
  Function &function = b.getFunction();
  if (function.isEntry || !canBranch(b) ||
      b.getInsertionBlock()->getParent() != &function.op.getBody())
    return false;
  Edge exit = buildArm(b, [&] { buildReturn(b); });
  Block *next = addSuccessor(b);
  buildConditionalBranch(b, exit, {next, {}});
  continueIn(b, next, {});
  return true;
}
static const OpGenerator earlyReturn("several-returns", {0.1, 14},
                                     buildEarlyReturn, Level::Both);

/// Offers `value`, which the last trip of a loop passed on, to the ops after
/// it.
static void defineLiveOut(ProgramBuilder &b, Value value, const Form &form) {
  if (!form.isShaped()) {
    // The branch uses it, so no digest would.
    b.defineScalar(buildCombination(b, value, b.obtain(form)));
    return;
  }
  const Fact &fact = b.getFact(value);
  if (fact.depth > b.getScope().depth)
    b.define(value, form, fact.origin).isStale = true;
}

static bool buildLoop(ProgramBuilder &b) {
  if (!canBranch(b, maxTripCount))
    return false;
  b.limits.refusesDeallocation = true;
  Bundle inits = chooseLoopInits(b);
  bool maySkip = b.swarm.takes(skippedLoop);
  // A body that always runs dominates the exit, which then needs no arguments.
  bool isLiveOut = !maySkip && b.swarm.takes(liveAfterLoop);
  PerInput trips = drawTripCount(b).atLeast(maySkip ? 0 : 1);
  ArrayRef<Form> exitForms = isLiveOut ? ArrayRef<Form>() : inits.forms;
  Block *body = addSuccessor(b, inits.forms);
  Block *exit = addSuccessor(b, exitForms);
  Value counter = body->addArgument(b.getIndexType(), b.getLoc());
  auto goOnOrExit = [&](SmallVector<Value> values, Value done) {
    values.push_back(done);
    Value goesOn = arith::CmpIOp::create(b, arith::CmpIPredicate::ult, done,
                                         getIndex(b, trips));
    cf::CondBranchOp::create(b, goesOn, body, values, exit,
                             ValueRange(values).take_front(exitForms.size()));
  };
  if (maySkip) {
    goOnOrExit(inits.values, getIndexConstant(b, 0));
  } else {
    inits.values.push_back(getIndexConstant(b, 0));
    cf::BranchOp::create(b, body, inits.values);
  }
  SmallVector<Value> carried;
  {
    Scope scope(b, body, {.trips = trips.max(), .canBranch = true});
    defineIndex(b, {counter, 0, (trips - 1).atLeast(0)});
    b.defineMerged(body->getArguments().drop_back(), inits.forms);
    if (b.choices.chance(0.5))
      b.applyOneOf({"loop-reads-then-writes"}, nullptr);
    b.addStatements(3);
    carried = loopYieldPassing.pass(b, inits.forms);
    goOnOrExit(carried,
               arith::AddIOp::create(b, counter, getIndexConstant(b, 1)));
  }
  continueIn(b, exit, exitForms);
  if (isLiveOut)
    for (auto [value, form] : llvm::zip_equal(carried, inits.forms))
      defineLiveOut(b, value, form);
  return true;
}
static const OpGenerator loop("cf-loop", {0.05, 4}, buildLoop, Level::Both);
static const OpGenerator loopOnBuffers("cf-loop-on-buffers", {0.15, 4},
                                       buildLoop, Level::Buffers);
