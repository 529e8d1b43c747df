// Generators for the branches and sequential loops of the scf dialect.

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "generators/OpGenerator.h"
#include "generators/Passing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace bufsmith;
using namespace mlir;

static const Feature swappedYield("loop-yield-swapped", {0.25, 0.6});
static const Feature undefinedInit("loop-init-undefined", {0.15, 0.5});
static const Feature oddBounds("loop-offset-and-step", {0.2, 0.5});
static const Feature whileChangesForms("while-different-results", {0.3, 0.5});

constexpr StringLiteral yieldName = scf::YieldOp::getOperationName();

static bool buildIf(ProgramBuilder &b) {
  return buildAlternatives(
      b, yieldName, 2, /*canBranch=*/false, [&](TypeRange types) {
        return scf::IfOp::create(b, types, drawCondition(b));
      });
}
static const OpGenerator ifOp("scf.if", {0.7, 5}, buildIf, Level::Both);

static bool buildIndexSwitch(ProgramBuilder &b) {
  unsigned numCases = b.choices.between(1, 2);
  return buildAlternatives(
      b, yieldName, numCases + 1, /*canBranch=*/false, [&](TypeRange types) {
        return scf::IndexSwitchOp::create(
            b, types, drawIndex(b, numCases),
            llvm::to_vector(llvm::seq<int64_t>(numCases)), numCases);
      });
}
static const OpGenerator indexSwitch("scf.index_switch", {0.05, 5},
                                     buildIndexSwitch, Level::Both);

static bool buildExecuteRegion(ProgramBuilder &b) {
  return buildAlternatives(b, yieldName, 1, /*canBranch=*/true,
                           [&](TypeRange types) {
                             return scf::ExecuteRegionOp::create(
                                 b, types,
                                 /*no_inline=*/b.choices.chance(0.3));
                           });
}
static const OpGenerator executeRegion("scf.execute_region", {0.15, 3},
                                       buildExecuteRegion, Level::Both);

/// The values that a loop block with `arguments` goes on with.
static SmallVector<Value>
passToNextTrip(ProgramBuilder &b, ValueRange arguments, ArrayRef<Form> forms) {
  SmallVector<Value> yielded = loopYieldPassing.pass(b, forms);
  if (arguments.size() > 1 && forms.size() > 1 && forms[0] == forms[1] &&
      b.getFact(arguments[0]).isDefined &&
      b.getForm(arguments[0]) == forms[0] &&
      b.getForm(arguments[1]) == forms[0] && b.swarm.takes(swappedYield)) {
    yielded[0] = arguments[1];
    yielded[1] = arguments[0];
  }
  b.limits.needsLoopAllocations |= forms[0].isTensor();
  return yielded;
}

static bool buildFor(ProgramBuilder &b) {
  if (!b.canNest(maxTripCount))
    return false;
  Bundle inits = chooseLoopInits(b);
  PerInput trips = drawTripCount(b);
  bool startsUndefined =
      inits.forms[0].isTensor() && b.swarm.takes(undefinedInit);
  if (startsUndefined) {
    inits.values[0] = defineEmpty(b, inits.forms[0]);
    trips = trips.atLeast(1);
  }
  int64_t start = 0, step = 1;
  if (b.swarm.takes(oddBounds)) {
    start = b.choices.between(0, 1);
    step = 2 - start;
  }
  PerInput end = trips * step + start;
  Value bound =
      end.isUniform() ? getIndexConstant(b, end[0]) : getIndex(b, end);
  auto loop = scf::ForOp::create(b, getIndexConstant(b, start), bound,
                                 getIndexConstant(b, step), inits.values);
  {
    Scope scope(b, loop.getBody(), {.trips = trips.max()});
    defineIndex(b,
                {loop.getInductionVar(), start, (end - step).atLeast(start)});
    b.defineMerged(loop.getRegionIterArgs(), inits.forms);
    if (startsUndefined) {
      b.getFact(loop.getRegionIterArg(0)).isDefined = false;
      defineFromUndefined(b, loop.getRegionIterArg(0));
    }
    b.addStatements(4);
    scf::YieldOp::create(
        b, passToNextTrip(b, loop.getRegionIterArgs(), inits.forms));
  }
  b.defineMerged(loop.getResults(), inits.forms);
  return true;
}
static const OpGenerator forOp("scf.for", {0.65, 5}, buildFor, Level::Both);

/// The counter of a while loop comes last among the values that it carries.
template <typename T>
static SmallVector<T> withCounter(SmallVector<T> carried, T counter) {
  carried.push_back(counter);
  return carried;
}

static bool buildWhile(ProgramBuilder &b) {
  if (!b.canNest(maxTripCount + 1))
    return false;
  Bundle inits = chooseLoopInits(b);
  PerInput trips = drawTripCount(b);
  Form counterForm = Form::scalar(b.getIndexType());
  Region before, after;
  Bundle results;
  {
    Block *block = addBlock(b, before, withCounter(inits.forms, counterForm));
    Scope scope(b, block, {.trips = trips.max() + 1});
    Value counter = block->getArguments().back();
    ValueRange carried = block->getArguments().drop_back();
    defineIndex(b, {counter, 0, trips});
    b.defineMerged(carried, inits.forms);
    results = {carried, inits.forms};
    if (b.swarm.takes(whileChangesForms)) {
      b.addStatements(2);
      results = loopYieldPassing.chooseResults(b, 3);
    } else if (b.choices.chance(0.5)) {
      b.addStatements(2);
      results.values = passToNextTrip(b, carried, inits.forms);
    }
    b.limits.needsLoopAllocations |= results.forms[0].isTensor();
    Value goesOn = arith::CmpIOp::create(b, arith::CmpIPredicate::ult, counter,
                                         getIndex(b, trips));
    scf::ConditionOp::create(b, goesOn, withCounter(results.values, counter));
  }
  SmallVector<Form> resultForms = withCounter(results.forms, counterForm);
  {
    Block *block = addBlock(b, after, resultForms);
    Scope scope(b, block, {.trips = trips.max()});
    Value counter = block->getArguments().back();
    ValueRange carried = block->getArguments().drop_back();
    defineIndex(b, {counter, 0, (trips - 1).atLeast(0)});
    b.defineMerged(carried, results.forms);
    b.addStatements(3);
    Value next = arith::AddIOp::create(b, counter, getIndexConstant(b, 1));
    scf::YieldOp::create(
        b, withCounter(passToNextTrip(b, carried, inits.forms), next));
  }
  auto loop =
      scf::WhileOp::create(b, getTypes(resultForms),
                           withCounter(inits.values, getIndexConstant(b, 0)));
  loop.getBefore().takeBody(before);
  loop.getAfter().takeBody(after);
  b.defineMerged(loop.getResults().drop_back(), results.forms);
  return true;
}
static const OpGenerator whileOp("scf.while", {0.25, 3}, buildWhile,
                                 Level::Both);
