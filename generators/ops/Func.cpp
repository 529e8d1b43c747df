// Generators for calls. A callee is built where it is first called, for the
// sizes and indices that it is given there.

#include "generators/Calls.h"
#include "generators/Digest.h"
#include "generators/OpGenerator.h"
#include "generators/Passing.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace bufsmith;
using namespace mlir;

static const Passing callPassing("call", {.outer = 1});
static const Feature undefinedArgument("call-undefined", {0.2, 0.6});
static const Feature publicCallee("public-callee", {0.15, 0.6});
static const Feature indirectCall("func.call_indirect", {0.06, 0.6});

/// A callee is called again only if that runs fewer ops than this.
constexpr double maxCallCost = 2000;

/// `given` holds the first operands.
static SmallVector<Value> passArguments(ProgramBuilder &b,
                                        ArrayRef<Parameter> parameters,
                                        ValueRange given = {}) {
  SmallVector<Value> operands = given, shaped = given;
  for (const Parameter &parameter : parameters.drop_front(given.size())) {
    const Form &form = parameter.form;
    if (form.isShaped())
      shaped.push_back(
          operands.emplace_back(callPassing.passOne(b, form, shaped)));
    else if (!parameter.known)
      operands.push_back(b.obtain(form));
    else if (form.element.isIndex())
      operands.push_back(getIndex(b, *parameter.known));
    else
      operands.push_back(getCondition(b, *parameter.known));
  }
  return operands;
}

static bool callFunction(ProgramBuilder &b, const Function &callee,
                         ValueRange given = {}) {
  func::FuncOp op = callee.op;
  SmallVector<Value> operands = passArguments(b, callee.parameters, given);
  Operation *call = nullptr;
  // An indirect call has no bufferization.
  if (b.limits.isBufferized && b.swarm.takes(indirectCall))
    call = func::CallIndirectOp::create(
        b, func::ConstantOp::create(b, op.getFunctionType(), op.getName()),
        operands);
  else
    call = func::CallOp::create(b, op, operands);
  b.defineMerged(call->getResults(), *callee.results);
  b.getFunction().cost += callee.cost * b.getScope().tripsPerCall;
  b.getFunction().hasSharedEffects |= callee.hasSharedEffects;
  return true;
}

static bool buildCall(ProgramBuilder &b) {
  if (!b.canNest())
    return false;
  Bundle given;
  if (b.choices.chance(0.85))
    given = callPassing.choose(b, 2);
  if (b.pool.front().isTensor() && b.swarm.takes(undefinedArgument)) {
    Form form = b.choices.among(b.pool);
    for (int count = b.choices.between(1, 2); count > 0; --count) {
      given.forms.push_back(form);
      given.values.push_back(obtainUndefined(b, form));
    }
  }
  Function &callee =
      buildFunction(b, b.makeSymbolName("f"), [&](Function &function) {
        if (!b.swarm.takes(publicCallee))
          function.op.setPrivate();
        for (auto [value, form] : llvm::zip_equal(given.values, given.forms))
          b.define(b.addParameter(form), form, Origin::Argument).isDefined =
              b.getFact(value).isDefined;
        for (const Fact *argument : llvm::to_vector(function.values))
          if (!argument->isDefined)
            defineFromUndefined(b, argument->value);
        if (b.choices.chance(0.85))
          b.addStatements(4);
        buildReturn(b);
      });
  return callFunction(b, callee, given.values);
}
static const OpGenerator call("func.call", {0.6, 5}, buildCall, Level::Both);

/// Calls a function that brings two arguments of one form together in a select,
/// and then returns one of them.
static bool buildMergingCall(ProgramBuilder &b) {
  if (!b.canNest())
    return false;
  SmallVector<Value> given = {b.pickShaped()};
  const Form &form = b.getForm(given[0]);
  given.push_back(callPassing.passOne(b, form, given));
  b.getFact(given[0]).isStale = true;
  auto buildBody = [&](Function &function) {
    function.op.setPrivate();
    SmallVector<Value> arguments;
    for (size_t count = given.size(); count > 0; --count)
      arguments.push_back(
          b.define(b.addParameter(form), form, Origin::Argument).value);
    b.define(arith::SelectOp::create(b, drawCondition(b), arguments[0],
                                     arguments[1]),
             form, Origin::Merged);
    if (b.choices.chance(0.3))
      b.addStatements(2);
    // The statements may have fixed the results.
    if (function.results)
      return buildReturn(b);
    function.results = {form, getDigestForm(b)};
    Value returned = arguments[b.choices.chance(0.7)];
    func::ReturnOp::create(b, ValueRange{returned, buildDigest(b)});
  };
  return callFunction(b, buildFunction(b, b.makeSymbolName("f"), buildBody),
                      given);
}
static const OpGenerator mergingCall("call-merges-arguments", {0.45, 0.5},
                                     buildMergingCall);

/// Calls a function that has two returns, each of a new value of its own size.
static bool buildCallOfUnlikeSizes(ProgramBuilder &b) {
  std::optional<UnlikeSizes> sizes = drawUnlikeSizes(b);
  if (!sizes)
    return false;
  auto buildBody = [&](Function &function) {
    function.op.setPrivate();
    function.results = {sizes->merged};
    SmallVector<Block *, 2> exits;
    for (const Form &form : sizes->forms) {
      Scope scope(b, exits.emplace_back(addBlock(b, function.op.getBody())));
      Value result = b.makeNew(
          form, [](Origin origin) { return origin == Origin::Computed; });
      func::ReturnOp::create(b, result);
    }
    cf::CondBranchOp::create(b, getCondition(b, sizes->takesFirst), exits[0],
                             exits[1]);
  };
  return callFunction(b, buildFunction(b, b.makeSymbolName("f"), buildBody));
}
static const OpGenerator callOfUnlikeSizes("returns-different-sizes", {0.03, 3},
                                           buildCallOfUnlikeSizes, Level::Both);

static bool buildRepeatedCall(ProgramBuilder &b) {
  const Function &callee = b.functions[b.choices.below(b.functions.size())];
  const Scope &scope = b.getScope();
  return callee.isFinished && callee.cost * scope.trips < maxCallCost &&
         !(callee.hasSharedEffects && scope.isParallel) &&
         callFunction(b, callee);
}
static const OpGenerator repeatedCall("repeated-call", {0.6, 5},
                                      buildRepeatedCall, Level::Both);

/// Calls the current function while a parameter counts down.
static bool buildRecursion(ProgramBuilder &b) {
  Function &function = b.getFunction();
  Scope &outer = b.getScope();
  if (function.isEntry || function.selfCall || outer.tripsPerCall > 1 ||
      outer.isParallel || !b.canNest(maxTripCount))
    return false;
  if (!function.results)
    function.results = {b.getForm(b.pickShaped()), getDigestForm(b)};
  // No other op sees this parameter, since its value changes.
  size_t position = function.parameters.size();
  Value levels = b.addParameter(Form::scalar(b.getIndexType()),
                                drawTripCount(b).atMost(2));
  Value goesOn = arith::CmpIOp::create(b, arith::CmpIPredicate::ne, levels,
                                       getIndexConstant(b, 0));
  SmallVector<Type> types = getTypes(*function.results);
  auto branch = scf::IfOp::create(b, types, goesOn);
  {
    Scope scope(b, addBlock(b, branch.getThenRegion()));
    std::vector<Parameter> earlier =
        ArrayRef(function.parameters).take_front(position);
    SmallVector<Value> operands = passArguments(b, earlier);
    operands.push_back(
        arith::SubIOp::create(b, levels, getIndexConstant(b, 1)));
    function.selfCall =
        func::CallOp::create(b, function.op.getName(), types, operands);
    scf::YieldOp::create(b, function.selfCall.getResults());
  }
  {
    Scope scope(b, addBlock(b, branch.getElseRegion()));
    scf::YieldOp::create(b, yieldPassing.pass(b, *function.results));
  }
  b.defineMerged(branch.getResults(), *function.results);
  function.cost *= maxTripCount;
  return true;
}
static const OpGenerator recursion("recursion", {0.12, 12}, buildRecursion,
                                   Level::Both);

/// Declares a function that the runtime supplies.
static func::FuncOp declareExternal(ProgramBuilder &b, StringRef prefix,
                                    Type argument, Type result) {
  ImplicitLocOpBuilder atModule = b.atModuleStart();
  auto declaration = func::FuncOp::create(atModule, b.makeSymbolName(prefix),
                                          b.getFunctionType(argument, result));
  declaration.setPrivate();
  return declaration;
}

static bool callExternalReader(ProgramBuilder &b, StringRef prefix,
                               bool onlyReads) {
  // A sum of floats would grow until it rounds.
  Value operand = b.pickShaped(
      [](const Form &form) { return !isa<FloatType>(form.element); });
  if (!operand)
    return false;
  func::FuncOp callee =
      declareExternal(b, prefix, operand.getType(), b.getForm(operand).element);
  if (onlyReads)
    callee.setArgAttr(
        0, bufferization::BufferizationDialect::kBufferAccessAttrName,
        b.getStringAttr("read"));
  b.getFact(operand).isStale = !onlyReads;
  b.defineScalar(func::CallOp::create(b, callee, operand).getResult(0));
  return true;
}

static bool buildExternalSum(ProgramBuilder &b) {
  return callExternalReader(b, "bufsmith_sum", /*onlyReads=*/true);
}
static const OpGenerator externalSum("external-reader", {0.1, 3},
                                     buildExternalSum);

static bool buildExternalScribble(ProgramBuilder &b) {
  return callExternalReader(b, "bufsmith_scribble", /*onlyReads=*/false);
}
static const OpGenerator externalScribble("external-writer", {0.1, 3},
                                          buildExternalScribble);

static Value buildExternalSplat(ProgramBuilder &b, const Form &form) {
  if (!form.isStatic())
    return nullptr;
  func::FuncOp callee =
      declareExternal(b, "bufsmith_splat", form.element, form.getType());
  return func::CallOp::create(b, callee, b.obtainScalar(form.element))
      .getResult(0);
}
static const OpGenerator externalSplat("external-source", {0.08, 4},
                                       buildExternalSplat, Origin::Computed);
