#include "generators/Passing.h"

#include "generators/Digest.h"
#include "generators/Indices.h"

using namespace bufsmith;
using namespace mlir;

const Passing bufsmith::yieldPassing("yield", {});
const Passing bufsmith::loopInitPassing("loop-init", {});
const Passing bufsmith::loopYieldPassing("loop-yield",
                                         {.twice = 0.08, .outer = 0.4});

static const Feature scalarResults("region-without-shaped-result", {0.4, 0.25});

SmallVector<Type> bufsmith::getTypes(ArrayRef<Form> forms) {
  return llvm::map_to_vector(forms,
                             [](const Form &form) { return form.getType(); });
}

Block *bufsmith::addBlock(ProgramBuilder &b, Region &region,
                          ArrayRef<Form> forms) {
  Block &block = region.emplaceBlock();
  for (const Form &form : forms)
    block.addArgument(form.getType(), b.getLoc());
  return &block;
}

/// The fewer programs have a role, the more they insist on it.
static Odds getOdds(double share) {
  return {share, std::min(0.03 / share, 0.5)};
}

Passing::Passing(StringRef site, Shares shares, bool mayCopy)
    : twice((site + "-twice").str(), {shares.twice, 0.5}),
      constant((site + "-constant").str(), getOdds(shares.constant)),
      view((site + "-view").str(), getOdds(shares.view)),
      cast((site + "-cast").str(), getOdds(shares.cast)),
      argument((site + "-argument").str(), getOdds(shares.argument)),
      outer((site + "-outer").str(), {shares.outer}), mayCopy(mayCopy) {}

const Feature *Passing::getRole(Origin origin) const {
  switch (origin) {
  case Origin::Constant:
    return &constant;
  case Origin::View:
    return &view;
  case Origin::Cast:
    return &cast;
  case Origin::Argument:
    return &argument;
  default:
    return nullptr;
  }
}

Value Passing::pickOrMake(ProgramBuilder &b, const Form *form,
                          ValueRange others, Filter filter) const {
  auto fits = [&](const Fact &fact) {
    return (form ? fact.form == *form : fact.form.isShaped()) &&
           (!filter || filter(fact));
  };
  // A buffer that is returned twice may be copied apart.
  for (Value other : others)
    if (const Fact &fact = b.getFact(other);
        fact.isDefined && fits(fact) &&
        (!mayCopy || fact.form.isTensor() || fact.form.isFrozen) &&
        b.swarm.takes(twice))
      return other;

  auto allowsOrigin = [&](Origin origin) {
    const Feature *role = getRole(origin);
    return !role || b.swarm.allows(*role);
  };
  unsigned depth = b.getScope().depth;
  bool allowsOuter = b.swarm.allows(outer) && b.choices.chance(0.7);
  Form newForm = form ? *form : b.choices.among(b.pool);
  auto canMake = [&](Origin origin) {
    return allowsOrigin(origin) && fits({nullptr, newForm, origin});
  };
  Value value;
  for (Origin wanted : {Origin::Constant, Origin::Cast, Origin::View})
    if (!value && canMake(wanted) &&
        b.choices.chance(b.swarm.getRate(*getRole(wanted))))
      value =
          b.tryToMake(newForm, [&](Origin origin) { return origin == wanted; });
  if (!value && b.choices.chance(0.92))
    value = b.pick([&](const Fact &fact) {
      return fits(fact) && allowsOrigin(fact.origin) &&
             (allowsOuter || fact.depth == depth) &&
             !llvm::is_contained(others, fact.value);
    });
  if (!value)
    value = b.makeNew(newForm, canMake);

  Fact &fact = b.getFact(value);
  fact.isStale = true;
  if (const Feature *role = getRole(fact.origin))
    b.swarm.noteUse(*role);
  if (fact.depth != depth)
    b.swarm.noteUse(outer);
  return value;
}

Value Passing::passOne(ProgramBuilder &b, const Form &form, ValueRange others,
                       Filter filter) const {
  return pickOrMake(b, &form, others, filter);
}

SmallVector<Value> Passing::pass(ProgramBuilder &b, ArrayRef<Form> forms,
                                 Filter filter) const {
  SmallVector<Value> values;
  for (const Form &form : forms)
    values.push_back(form.isShaped() ? passOne(b, form, values, filter)
                                     : buildDigest(b, values));
  return values;
}

Bundle Passing::choose(ProgramBuilder &b, unsigned most, Filter filter) const {
  Bundle bundle;
  unsigned least = b.swarm.allows(twice) && b.choices.chance(0.5) ? 2 : 1;
  for (int count = b.choices.between(least, most); count > 0; --count) {
    bundle.values.push_back(pickOrMake(b, nullptr, bundle.values, filter));
    bundle.forms.push_back(b.getForm(bundle.values.back()));
  }
  return bundle;
}

Bundle Passing::chooseResults(ProgramBuilder &b, unsigned most,
                              Filter filter) const {
  Bundle bundle;
  if (!b.swarm.takes(scalarResults))
    bundle = choose(b, most, filter);
  bool leavesValues =
      llvm::any_of(b.getScope().getOpenValues(), [&](const Fact *fact) {
        return isUnobserved(*fact) &&
               !llvm::is_contained(bundle.values, fact->value);
      });
  if (bundle.values.empty() || b.choices.chance(leavesValues ? 0.85 : 0.3)) {
    bundle.values.push_back(buildDigest(b, bundle.values));
    bundle.forms.push_back(getDigestForm(b));
  }
  return bundle;
}

void bufsmith::buildYieldingRegion(ProgramBuilder &b, Region &region,
                                   std::optional<SmallVector<Form>> &results,
                                   function_ref<void(ValueRange)> yield,
                                   bool canBranch) {
  Scope scope(b, addBlock(b, region), {.canBranch = canBranch});
  if (b.choices.chance(results ? 0.55 : 0.85))
    b.addStatements(3);
  if (results)
    return yield(yieldPassing.pass(b, *results));
  Bundle bundle = yieldPassing.chooseResults(b, 2);
  results = bundle.forms;
  yield(bundle.values);
}

bool bufsmith::buildAlternatives(ProgramBuilder &b, StringRef terminator,
                                 unsigned count, bool canBranch,
                                 function_ref<Operation *(TypeRange)> create) {
  if (!b.canNest())
    return false;
  std::vector<Region> regions(count);
  std::optional<SmallVector<Form>> results;
  for (Region &region : regions)
    buildYieldingRegion(
        b, region, results,
        [&](ValueRange values) {
          b.OpBuilder::create(b.getLoc(), b.getStringAttr(terminator), values);
        },
        canBranch);
  Operation *op = create(getTypes(*results));
  unsigned first = b.choices.below(count);
  for (auto [number, region] : llvm::enumerate(op->getRegions()))
    region.takeBody(regions[(first + number) % count]);
  b.defineMerged(op->getResults(), *results);
  return true;
}

UnlikeSizes bufsmith::mergeSizes(ProgramBuilder &b, const Form &first,
                                 const Form &second) {
  PerInput truths = drawTruths(b);
  Form merged = first;
  for (auto [dim, other] : llvm::zip(merged.dims, second.dims))
    dim.size = dim.size * truths + other.size * (1 - truths);
  return {{first, second}, truths, merged};
}

std::optional<UnlikeSizes> bufsmith::drawUnlikeSizes(ProgramBuilder &b) {
  Form first = b.choices.among(b.pool);
  if (first.getRank() == 0 || !b.canNest())
    return std::nullopt;
  unsigned axis = b.choices.below(first.getRank());
  first.dims[axis].isDynamic = true;
  Form second = first;
  second.dims[axis].size = first.dims[axis].size + 1;
  return mergeSizes(b, first, second);
}

Bundle bufsmith::chooseLoopInits(ProgramBuilder &b) {
  Bundle inits;
  if (!b.swarm.takes(scalarResults))
    inits = loopInitPassing.choose(b, b.choices.among({2, 2, 3}));
  if (inits.values.empty() || b.choices.chance(0.75)) {
    inits.forms.push_back(getDigestForm(b));
    inits.values.push_back(b.obtain(inits.forms.back()));
  }
  return inits;
}
