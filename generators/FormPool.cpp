#include "generators/FormPool.h"

#include "mlir/IR/Builders.h"

using namespace bufsmith;
using namespace mlir;

static const Feature memrefProgram("memref-program", {0.1, 2});
static const Feature floats("float-elements", {0.2, 1});
static const Feature otherWidths("other-integer-elements", {0.15, 1});
static const Feature indexElements("index-elements", {0.04, 1});
static const Feature boolElements("bool-elements", {0.02, 0.7});
static const Feature mixedElements("mixed-elements", {0.1, 0.7});
static const Feature rankZero("rank-0", {0.08, 0.4});
static const Feature rankTwo("rank-2", {0.55, 0.7});
static const Feature highRank("rank-3-and-4", {0.12, 0.6});
static const Feature unitSizes("unit-sizes", {0.15, 0.3});
static const Feature zeroSizes("zero-sizes", {0.04, 0.4});
static const Feature dynamicSizes("dynamic-sizes", {0.3, 0.4});
static const Feature varyingSizes("varying-sizes", {0.3, 0.5});

static Type drawElement(Builder builder, Choices &choices, Swarm &swarm) {
  if (swarm.takes(boolElements))
    return builder.getI1Type();
  if (swarm.takes(indexElements))
    return builder.getIndexType();
  if (swarm.takes(otherWidths))
    return builder.getIntegerType(choices.among({8, 16, 64}));
  if (swarm.takes(floats))
    return choices.chance(0.7) ? builder.getF32Type() : builder.getF64Type();
  return builder.getI32Type();
}

static Dim drawDim(Choices &choices, Swarm &swarm, int64_t largest) {
  auto drawSize = [&](unsigned) { return choices.between(2, largest); };
  if (swarm.takes(zeroSizes))
    return PerInput::from([&, always = choices.chance(0.3)](unsigned input) {
      return always || input == 1 ? 0 : drawSize(input);
    });
  if (swarm.takes(unitSizes))
    return PerInput(1);
  if (swarm.takes(varyingSizes))
    return {PerInput::from(drawSize), /*isDynamic=*/true};
  return {drawSize(0), swarm.takes(dynamicSizes)};
}

static Dims drawDims(Choices &choices, Swarm &swarm) {
  unsigned rank = swarm.takes(rankZero)   ? 0
                  : swarm.takes(highRank) ? choices.between(3, 4)
                  : swarm.takes(rankTwo)  ? 2
                                          : 1;
  constexpr int64_t largestByRank[] = {0, 6, 4, 3, 2};
  Dims dims;
  for (unsigned i = 0; i < rank; ++i)
    dims.push_back(drawDim(choices, swarm, largestByRank[rank]));
  return dims;
}

SmallVector<Form> bufsmith::drawFormPool(MLIRContext &context, Choices &choices,
                                         Swarm &swarm) {
  Choices::Record record(choices, 16);
  bool useBuffers = swarm.takes(memrefProgram);
  Type element = drawElement(Builder(&context), choices, swarm);
  SmallVector<Form> pool;
  for (int count = choices.among({1, 1, 2, 2, 3}); count > 0; --count) {
    Form form = Form::tensor(element, drawDims(choices, swarm));
    if (!pool.empty() && swarm.takes(mixedElements))
      form.element = drawElement(Builder(&context), choices, swarm);
    if (useBuffers) {
      form = form.asBuffer(/*strided=*/choices.chance(0.4));
      form.isFrozen = choices.chance(0.4);
    }
    pool.push_back(form);
  }
  return pool;
}
