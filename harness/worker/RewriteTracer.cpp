#include "harness/worker/RewriteTracer.h"

#include "harness/Program.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace bufsmith;
using namespace mlir;

static constexpr StringLiteral greedyTag = "GreedyPatternRewriteIteration";

RewriteTracer::RewriteTracer(MLIRContext &context, Client client)
    : context(context), client(std::move(client)) {
  context.registerActionHandler(
      [this](function_ref<void()> execute, const tracing::Action &action) {
        handle(execute, action);
      });
}

RewriteTracer::~RewriteTracer() { context.registerActionHandler(nullptr); }

/// Leaves out namespaces and template arguments, which compilers spell in
/// different ways.
static std::string describeRewrite(const tracing::Action &action,
                                   Operation *root) {
  std::string text;
  llvm::raw_string_ostream os(text);
  action.print(os);
  StringRef name = StringRef(text).split('<').first;
  name = name.substr(name.find_last_of(": ") + 1);
  return ((name.empty() ? "a pattern" : name) + " on " +
          root->getName().getStringRef())
      .str();
}

void RewriteTracer::inspect(ModuleOp module, StringRef rewrite) {
  uint64_t hash = hashProgram(module);
  if (std::exchange(lastHash, hash) == hash)
    return;
  --inspectionsLeft;
  Outcome outcome = client.judge(*OwnedModule(module.clone()));
  outcome.rewrite = rewrite;
  if (!isFinding(outcome.verdict))
    fault.reset();
  else if (!fault)
    fault = std::move(outcome);
}

/// A crash on IR that is already wrong is the doing of what made it so.
void RewriteTracer::provideForCrashIn(StringRef rewrite) {
  client.provideForCrash(fault.value_or(
      Outcome{.verdict = Verdict::CompilerCrash, .rewrite = rewrite.str()}));
}

void RewriteTracer::handle(function_ref<void()> execute,
                           const tracing::Action &action) {
  if (action.getTag() == greedyTag) {
    llvm::SaveAndRestore driving(inGreedyDriver, true);
    return execute();
  }
  if (!inGreedyDriver || !isa<ApplyPatternAction>(action) ||
      inspectionsLeft < 2 || !client.isTraced())
    return execute();

  auto *root = cast<Operation *>(action.getContextIRUnits().front());
  auto module = root->getParentOfType<ModuleOp>();
  if (!module)
    return execute();
  std::string rewrite = describeRewrite(action, root);
  inspect(module, /*rewrite=*/"");
  provideForCrashIn(rewrite);
  llvm::SaveAndRestore insidePattern(inGreedyDriver, false);
  execute();
  inspect(module, rewrite);
  provideForCrashIn(/*rewrite=*/"");
}
