// Statements that chain several ops on one tensor. The analysis follows such
// chains to excuse a conflict or to drop an allocation.

#include "generators/Digest.h"
#include "generators/OpGenerator.h"
#include "generators/Slice.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace bufsmith;
using namespace mlir;

/// Passes `tensor` through an op whose result may have its buffer.
static Value forward(ProgramBuilder &b, Value tensor) {
  return b.applyOneOf(
      {"arith.select", "func.call", "tensor.cast", "tensor.reshape"}, tensor);
}

/// Computes from one of two slices of a tensor that have the same shape.
static bool buildOverlappingSlices(ProgramBuilder &b) {
  Value whole = b.pickShaped([](const Form &form) {
    return canSlice(form) && form.dims.back().size.min() > 2;
  });
  if (!whole)
    return false;
  const Form &form = b.getForm(whole);
  Form part = form;
  part.dims.back().size = part.dims.back().size - 1;
  defineSlice(b, whole, drawSlice(b, form, part));
  Value window = defineSlice(b, whole, drawSlice(b, form, part));
  if (b.choices.chance(0.7))
    window = forward(b, window);
  b.applyOneOf({"linalg.add", "linalg.copy", "linalg.elementwise",
                "linalg.generic", "linalg.map", "tensor.insert_slice"},
               window);
  return true;
}
static const OpGenerator overlappingSlices("slice-overlapping", {0.15, 3},
                                           buildOverlappingSlices);

/// A tensor that every trip of the enclosing loop starts from anew, or null.
static Value pickCaptured(ProgramBuilder &b) {
  const Scope &scope = b.getScope();
  if (scope.tripsPerCall == 1)
    return nullptr;
  return b.pick([&](const Fact &fact) {
    return fact.depth < scope.depth && canSlice(fact.form);
  });
}

/// The write comes last, but the next trip reads after it.
static bool buildCapturedReadAndWrite(ProgramBuilder &b) {
  Value captured = pickCaptured(b);
  if (!captured)
    return false;
  b.applyOneOf({"read-under-condition", "tensor.extract"}, captured);
  b.applyOneOf({"linalg.fill", "tensor.insert"}, captured);
  return true;
}
static const OpGenerator capturedReadAndWrite("loop-reads-then-writes",
                                              {0.4, 10},
                                              buildCapturedReadAndWrite);

static bool buildCapturedUpdate(ProgramBuilder &b) {
  Value whole = pickCaptured(b);
  if (!whole)
    return false;
  SharedSlice slice = drawSlice(b, b.getForm(whole));
  Value part =
      b.applyOneOf({"linalg.fill", "tensor.insert", "vector.transfer_write"},
                   defineSlice(b, whole, slice));
  if (b.getForm(part) == slice->part)
    b.defineScalar(buildRead(b, defineInsertion(b, part, whole, *slice).value));
  return true;
}
static const OpGenerator capturedUpdate("slice-update-captured", {0.15, 14},
                                        buildCapturedUpdate);

/// Computes into an empty tensor, and inserts what becomes of it into another.
static bool buildInsertionOfNew(ProgramBuilder &b) {
  Value input = b.pickShaped([](const Form &form) { return canSlice(form); });
  if (!input)
    return false;
  Form form = b.getForm(input);
  if (b.choices.chance(0.5))
    for (Dim &dim : form.dims)
      dim.isDynamic = true;
  Value empty = defineEmpty(b, form);
  Value part = b.defineUpdate(
                    linalg::CopyOp::create(b, input, empty).getResult(0), empty)
                   .value;
  for (int count = b.choices.between(1, 2); count > 0; --count)
    part = forward(b, part);

  const Form &inserted = b.getForm(part);
  if (!canSlice(inserted))
    return true;
  Value whole = b.pick([&](const Fact &fact) {
    return fact.value != part && canSlice(fact.form, inserted);
  });
  if (!whole)
    whole = b.makeNew(inserted);
  defineInsertion(b, part, whole, *drawSlice(b, b.getForm(whole), inserted));
  return true;
}
static const OpGenerator insertionOfNew("slice-from-empty", {0.15, 3},
                                        buildInsertionOfNew);
