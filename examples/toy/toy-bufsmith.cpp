// A bufsmith that generates, interprets and lowers the toy dialect.

#include "Toy.h"
#include "generators/OpGenerator.h"
#include "oracles/interpreter/Semantics.h"
#include "tools/BufsmithMain.h"

using namespace bufsmith;
using namespace bufsmith::interpreter;
using namespace mlir;

static bool buildReverse(ProgramBuilder &b) {
  Value source =
      b.pickShaped([](const Form &form) { return form.getRank() == 1; });
  if (!source)
    return false;
  Value dest = drawDestination(b, b.getForm(source), /*isRead=*/false, source);
  b.getContext()->loadDialect<toy::ToyDialect>();
  b.defineUpdate(toy::ReverseOp::create(b, source, dest), dest);
  return true;
}
static const OpGenerator generator("toy.reverse", {.share = 0.8, .rate = 10},
                                   buildReverse);

static void reverseInto(Machine &m, const View &source, const View &dest) {
  if (!m.requireShape(dest.sizes, source.sizes))
    return;
  m.forEachIndex(dest.sizes, [&](ArrayRef<int64_t> at) {
    m.store(dest, at, m.load(source, source.sizes[0] - 1 - at[0]));
  });
}

static void runReverse(Machine &m, toy::ReverseOp op) {
  // A copy, since the destination may be the same value, and is taken next.
  View source = m.view(op.getSource());
  View result = m.overwrite(op.getDestMutable());
  reverseInto(m, source, result);
  m.give(std::move(result));
}

static void runReverseBuffer(Machine &m, toy::ReverseBufferOp op) {
  reverseInto(m, m.view(op.getSource()), m.view(op.getDest()));
}
static const Semantics semantics[] = {runReverse, runReverseBuffer};

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<toy::ToyDialect>();
  toy::registerPasses();
  return bufsmithMain(argc, argv, registry, /*extraLowering=*/"toy-to-loops");
}
