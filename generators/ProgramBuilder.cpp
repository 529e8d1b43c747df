#include "generators/ProgramBuilder.h"

#include "generators/Digest.h"
#include "generators/OpGenerator.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace bufsmith;
using namespace mlir;

static const Feature writeAfterMerge("write-after-merge", {0.7, 0.4});
static const Feature unreadResult("result-unread", {0.15, 0.5});
static const Feature unreadWrite("write-unread", {0.25, 0.3});
static const Feature overwrittenResult("result-overwritten", {0.4, 0.4});
static const Feature scalarFromCounter("scalar-from-counter", {0.6, 0.7});

/// Picks look this far back, which keeps generation linear in the size.
constexpr size_t pickWindow = 40;
constexpr unsigned maxNesting = 4;
constexpr int64_t maxTrips = 64;
constexpr size_t maxOptionalParameters = 24;
/// How many generators may decline before the builder gives up.
constexpr unsigned maxAttempts = 8;

Scope::Scope(ProgramBuilder &b, Block *block, Options options)
    : b(b), parent(b.scope),
      function(options.function ? *options.function : parent->function),
      canBranch(options.canBranch),
      isParallel(options.isParallel || (parent && parent->isParallel)),
      depth(options.function ? 0 : parent->depth + 1),
      nesting(parent ? parent->nesting + 1 : 0),
      tripsPerCall(options.function ? 1
                                    : parent->tripsPerCall *
                                          std::max<int64_t>(options.trips, 1)),
      trips(parent ? parent->trips * std::max<int64_t>(options.trips, 1) : 1),
      firstOpenValue(function.values.size()), firstValue(firstOpenValue),
      firstIndex(function.localIndices.size()) {
  b.scope = this;
  b.focus = nullptr;
  if (block) {
    guard.emplace(b);
    b.setInsertionPointToEnd(block);
  }
}

Scope::~Scope() {
  function.values.resize(firstValue);
  function.localIndices.resize(firstIndex);
  b.scope = parent;
}

ProgramBuilder::ProgramBuilder(ModuleOp module, Choices &choices, Swarm &swarm,
                               SmallVector<Form> pool, int64_t budget)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
      module(module), choices(choices), swarm(swarm), pool(std::move(pool)),
      budget(budget) {
  setListener(this);
  limits.isBufferized = this->pool.front().isBuffer();
  Level otherLevel = limits.isBufferized ? Level::Tensors : Level::Buffers;
  for (const Feature *feature : Feature::getAll()) {
    const OpGenerator *generator = OpGenerator::lookUp(*feature);
    if (!generator || generator->level == otherLevel || !swarm.allows(*feature))
      continue;
    Menu &menu = generator->source ? sources : statements;
    menu.generators.push_back(generator);
    menu.weights.push_back(swarm.getRate(*feature));
  }
}

void ProgramBuilder::notifyOperationInserted(Operation *op, InsertPoint) {
  --budget;
  if (scope)
    getFunction().cost += scope->tripsPerCall;
}

SmallVector<Fact *> ProgramBuilder::buildFromMenu(const Menu &menu,
                                                  Value newFocus) {
  size_t valuesBefore = getFunction().values.size();
  for (unsigned i = 0; i < maxAttempts && !menu.weights.empty(); ++i) {
    const OpGenerator &generator =
        *menu.generators[choices.weighted(menu.weights)];
    focus = newFocus;
    if (generator.statement(*this)) {
      swarm.noteUse(generator);
      break;
    }
  }
  focus = nullptr;
  auto defined =
      llvm::to_vector(ArrayRef(getFunction().values).drop_front(valuesBefore));
  // Nothing reads what counts as undefined. A write that is never read has
  // fewer conflicts, so it may go in place where a live one would not.
  for (Fact *fact : defined)
    if (fact->form.isTensor() && fact->value.use_empty() &&
        fact->value.getDefiningOp<DestinationStyleOpInterface>() &&
        swarm.takes(unreadWrite))
      fact->isDefined = false;
  return defined;
}

Value ProgramBuilder::applyOneOf(ArrayRef<StringRef> names, Value operand) {
  Menu menu;
  for (const OpGenerator *generator : statements.generators)
    if (llvm::is_contained(names, generator->name))
      menu.generators.push_back(generator);
  menu.weights.assign(menu.generators.size(), 1);
  for (const Fact *fact : buildFromMenu(menu, operand))
    if (fact->form.isTensor() && fact->isDefined)
      operand = fact->value;
  return operand;
}

/// Overwrites a tensor that is still needed. The new buffer for that gets its
/// dynamic sizes from the op that defines the tensor.
static void overwriteLive(ProgramBuilder &b, Value tensor) {
  b.defineUpdate(buildFill(b, tensor, b.getForm(tensor)), tensor);
  b.defineScalar(buildRead(b, tensor));
}

void ProgramBuilder::addStatement(Value newFocus) {
  Choices::Record record(choices, 8);
  int64_t budgetBefore = budget;
  for (Fact *fact : buildFromMenu(statements, newFocus)) {
    if (!fact->form.isTensor() || !fact->isDefined)
      continue;
    if (fact->origin != Origin::Merged) {
      if (!fact->form.isStatic() && fact->value.use_empty() &&
          swarm.takes(overwrittenResult))
        overwriteLive(*this, fact->value);
      continue;
    }
    if (fact->value.use_empty() && swarm.takes(unreadResult))
      fact->isDefined = false;
    else if (swarm.takes(writeAfterMerge))
      exposeAliasing(*this, fact->value);
  }
  // Generation must end even when every op is switched off.
  budget = std::min(budget, budgetBefore - 1);
  digestOldValues(*this, pickWindow);
}

void ProgramBuilder::addStatements(unsigned most) {
  for (int count = choices.between(1, most); count > 0 && hasBudget(); --count)
    addStatement();
}

bool ProgramBuilder::canNest(int64_t trips) const {
  return budget > 3 && scope->nesting < maxNesting &&
         scope->trips * trips <= maxTrips;
}

Fact &ProgramBuilder::define(Value value, Form form, Origin origin) {
  Fact &fact = facts.emplace_back(Fact{value, std::move(form), origin});
  fact.depth = scope->depth;
  // A buffer has been written by the time it is defined.
  fact.isStale = fact.form.isBuffer();
  factsByValue[value] = &fact;
  getFunction().values.push_back(&fact);
  return fact;
}

void ProgramBuilder::defineMerged(ValueRange values, ArrayRef<Form> forms) {
  for (auto [value, form] : llvm::zip_equal(values, forms))
    define(value, form, Origin::Merged);
}

Fact &ProgramBuilder::defineScalar(Value value) {
  return define(value, Form::scalar(value.getType()));
}

Fact &ProgramBuilder::defineUpdate(Value result, Value destination) {
  Fact &old = getFact(destination);
  old.isStale = old.isDefined;
  Fact &fact = define(result, old.form);
  fact.slice = old.slice;
  fact.whole = old.whole;
  return fact;
}

Fact &ProgramBuilder::defineView(Value view, Value source, Form form) {
  Fact &fact = define(view, std::move(form), Origin::View);
  fact.isDefined = getFact(source).isDefined;
  return fact;
}

Value ProgramBuilder::pickAny(Filter filter) {
  if (focus && filter(getFact(focus)))
    return std::exchange(focus, nullptr);

  ArrayRef<Fact *> visible = getFunction().values;
  // Now and then the window lies further back.
  if (visible.size() > pickWindow && choices.chance(0.05))
    visible = visible.take_front(choices.between(pickWindow, visible.size()));
  SmallVector<Value, pickWindow> candidates;
  SmallVector<double, pickWindow> weights;
  for (const Fact *fact : llvm::reverse(visible.take_back(pickWindow))) {
    if (!filter(*fact))
      continue;
    double recency = 1 + 3.0 / (1 + candidates.size());
    weights.push_back(recency * (fact->value.use_empty() ? 3
                                 : fact->isStale         ? 1.5
                                                         : 1));
    candidates.push_back(fact->value);
  }
  return candidates.empty() ? nullptr : candidates[choices.weighted(weights)];
}

Value ProgramBuilder::pick(Filter filter) {
  return pickAny(
      [&](const Fact &fact) { return fact.isDefined && filter(fact); });
}

Value ProgramBuilder::pickShaped(function_ref<bool(const Form &)> filter) {
  const Form &form = pool[choices.below(pool.size())];
  bool canMake = filter(form);
  if (canMake && !focus && choices.chance(0.08))
    return makeNew(form);
  Value old = pick([&](const Fact &fact) {
    return fact.form.isShaped() && filter(fact.form);
  });
  return old || !canMake ? old : makeNew(form);
}

Value ProgramBuilder::pickShaped() {
  return pickShaped([](const Form &) { return true; });
}

Value ProgramBuilder::pickWithElements() {
  return pickShaped([](const Form &form) { return form.hasElements(); });
}

Value ProgramBuilder::obtain(const Form &form) {
  if (!form.isShaped())
    return obtainScalar(form.element);
  if (focus || choices.chance(0.85))
    if (Value old = pick([&](const Fact &fact) { return fact.form == form; }))
      return old;
  return makeNew(form);
}

Value ProgramBuilder::makeNew(const Form &form,
                              function_ref<bool(Origin)> allows) {
  Value value = tryToMake(form, allows);
  return value ? value : define(buildFilled(*this, form), form).value;
}

Value ProgramBuilder::tryToMake(const Form &form,
                                function_ref<bool(Origin)> allows) {
  SmallVector<double, 16> weights;
  for (auto [generator, weight] :
       llvm::zip(sources.generators, sources.weights))
    weights.push_back(!allows || allows(generator->origin) ? weight : 0);
  while (llvm::sum_of(weights) > 0) {
    size_t position = choices.weighted(weights);
    const OpGenerator &generator = *sources.generators[position];
    if (Value value = generator.source(*this, form)) {
      swarm.noteUse(generator);
      return define(value, form, generator.origin).value;
    }
    weights[position] = 0;
  }
  return nullptr;
}

Value ProgramBuilder::obtainScalar(Type type) {
  if (choices.chance(0.6))
    if (Value unused = pick([&](const Fact &fact) {
          return fact.value.getType() == type && fact.value.use_empty();
        }))
      return unused;
  Value scalar = hasRoomForParameter() && choices.chance(0.75)
                     ? addParameter(Form::scalar(type))
                     : getConstant(makeData(type));
  // Were every trip to write the same, one could spoil another's buffer unseen.
  const std::vector<Index> &indices = getFunction().localIndices;
  if (!indices.empty() && indices.back().low != indices.back().high &&
      swarm.takes(scalarFromCounter))
    return buildCombination(*this, scalar, indices.back().value);
  return scalar;
}

Value ProgramBuilder::addParameter(Form form, std::optional<PerInput> known) {
  Value argument =
      getFunction().op.front().addArgument(form.getType(), getLoc());
  getFunction().parameters.push_back({std::move(form), known});
  return argument;
}

bool ProgramBuilder::hasRoomForParameter() const {
  return getFunction().parameters.size() < maxOptionalParameters;
}

Value ProgramBuilder::getConstant(TypedAttr value) {
  Value &constant = getFunction().constants[value];
  if (!constant) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(&getFunction().op.front());
    constant = arith::ConstantOp::create(*this, value);
  }
  return constant;
}

TypedAttr ProgramBuilder::makeData(Type type) {
  if (auto shaped = dyn_cast<ShapedType>(type)) {
    SmallVector<Attribute, 16> elements;
    for (int64_t i = 0; i < shaped.getNumElements(); ++i)
      elements.push_back(makeData(shaped.getElementType()));
    return DenseElementsAttr::get(shaped, elements);
  }
  // Powers of 3 modulo a prime: distinct, with no linear relation that a sum
  // or a difference of misplaced elements would preserve.
  lastDatum = lastDatum * 3 % 509;
  if (isa<FloatType>(type))
    return getFloatAttr(type, lastDatum);
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  return getIntegerAttr(type, APInt(64, lastDatum).trunc(width));
}

std::string ProgramBuilder::makeSymbolName(StringRef prefix) {
  return (prefix + Twine(numSymbols++)).str();
}

ImplicitLocOpBuilder ProgramBuilder::atModuleStart() {
  return atBlockBegin(getLoc(), module.getBody(), this);
}
