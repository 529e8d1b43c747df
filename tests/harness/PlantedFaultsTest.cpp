// Each fault of tests/plugin is caught within 200 generated programs, by each
// engine, on a program that is clean without it.

#include "Paths.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tests/harness/GeneratedTrials.h"
#include "tests/plugin/Plantings.h"

using namespace bufsmith;

namespace {
class PlantedFaults : public GeneratedTrials,
                      public testing::WithParamInterface<Planting> {
protected:
  static void SetUpTestSuite() {
    llvm::cantFail(
        mlir::PassPlugin::load(BUFSMITH_BUILD_DIR "/lib/BufsmithFaults.so"))
        .registerPassRegistryCallbacks();
  }
};
} // namespace

static Variant join(std::initializer_list<llvm::StringRef> parts) {
  std::string pipeline =
      llvm::join(llvm::make_filter_range(
                     parts, [](llvm::StringRef part) { return !part.empty(); }),
                 ",");
  return {pipeline, llvm::StringRef(pipeline).count("deallocation") == 0};
}

TEST_P(PlantedFaults, AreCaughtByEachEngine) {
  const Planting &planting = GetParam();
  Variant sound = join({planting.before, planting.after});
  Variant faulty = join({planting.before, planting.fault, planting.after});
  for (Engine engine : {Engine::Interpreter, Engine::Jit}) {
    auto catches = [&](unsigned index) {
      Trial trial = generate(index, engine);
      trial.variants = {faulty};
      Outcome outcome = run(trial).front();
      // The note says when the JIT missed what the interpreter saw.
      bool sawIt = engine == Engine::Jit
                       ? outcome.jitted && outcome.note.empty()
                       : outcome.interpreted;
      trial.variants = {sound};
      return sawIt && llvm::is_contained(planting.symptoms, outcome.verdict) &&
             run(trial).front().verdict == Verdict::Clean;
    };
    constexpr unsigned maxPrograms = 200;
    unsigned programs = 1;
    while (programs <= maxPrograms && !catches(programs - 1))
      ++programs;
    const char *name = engine == Engine::Jit ? "jit" : "interp";
    RecordProperty(name, programs);
    EXPECT_LE(programs, maxPrograms) << "not caught by " << name;
  }
}

INSTANTIATE_TEST_SUITE_P(All, PlantedFaults, testing::ValuesIn(getPlantings()));
