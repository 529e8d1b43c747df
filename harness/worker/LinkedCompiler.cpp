// Runs the passes in this process, one at a time, and only once for the
// variants that start alike.

#include "harness/worker/Compiler.h"

using namespace bufsmith;
using namespace mlir;

namespace {
/// The IR after the first steps of a pipeline, for the next that starts alike.
struct Snapshot {
  ArrayRef<PassStep> steps;
  OwnedModule module;
};

class LinkedCompiler : public Compiler {
public:
  LinkedCompiler(const CompileTask &task, PassRunner &passes)
      : task(task), passes(passes) {}

  OwnedModule compile(unsigned variant, CompileObserver &observer,
                      Outcome &outcome) override;

private:
  CompileTask task;
  PassRunner &passes;
  std::vector<Snapshot> snapshots;
  DenseSet<uint64_t> verified;
};
} // namespace

static size_t countSharedSteps(ArrayRef<PassStep> a, ArrayRef<PassStep> b) {
  return llvm::mismatch(a, b).first - a.begin();
}

static uint64_t hashSteps(ArrayRef<PassStep> steps) {
  llvm::hash_code hash = 0;
  for (const PassStep &step : steps)
    hash = llvm::hash_combine(hash, step.name,
                              llvm::hash_combine_range(step.anchors),
                              llvm::hash_combine_range(step.options));
  return hash;
}

OwnedModule LinkedCompiler::compile(unsigned variant, CompileObserver &observer,
                                    Outcome &outcome) {
  observer.enter(Stage::Copying);
  Feedback *feedback = observer.getFeedback();
  ArrayRef<PassStep> steps = task.pipelines[variant];
  ModuleOp start = task.source;
  size_t done = 0;
  for (Snapshot &snapshot : snapshots) {
    size_t length = snapshot.steps.size();
    if (length > done && countSharedSteps(snapshot.steps, steps) == length) {
      start = *snapshot.module;
      done = length;
    }
  }

  OwnedModule module;
  for (;; ++done) {
    uint64_t hash = hashProgram(module ? *module : start);
    if (module && !verified.contains(hash)) {
      observer.enter(Stage::Verifying, done - 1);
      if (!verifyOutput(*module, outcome)) {
        outcome.pass = steps[done - 1].name;
        if (task.keepIr)
          outcome.ir =
              printProgram(*module, &outcome.irOrigins, /*isValid=*/false);
        return nullptr;
      }
      observer.enter(Stage::Copying, done - 1);
      verified.insert(hash);
      if (feedback)
        feedback->afterPass(steps[done - 1], *module);
    }
    if (module && llvm::any_of(task.pipelines.drop_front(variant + 1),
                               [&](ArrayRef<PassStep> later) {
                                 return countSharedSteps(later, steps) == done;
                               }))
      snapshots.push_back({steps.take_front(done), module->clone()});

    if (observer.isJudged(
            llvm::hash_combine(hash, hashSteps(steps.drop_front(done)))))
      return nullptr;
    if (!module)
      module = start.clone();
    if (done == steps.size())
      return module;

    if (feedback)
      feedback->beforePass(steps[done], *module);
    observer.enter(Stage::Passes, done);
    if (!passes.run(steps[done], *module, outcome)) {
      outcome.pass = steps[done].name;
      return nullptr;
    }
    observer.enter(Stage::Copying, done);
  }
}

std::unique_ptr<Compiler> bufsmith::startLinkedCompiler(const CompileTask &task,
                                                        PassRunner &passes) {
  return std::make_unique<LinkedCompiler>(task, passes);
}
