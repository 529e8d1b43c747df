#include "fuzz/Explorer.h"

#include "harness/Program.h"
#include "harness/Variants.h"
#include "harness/external/OptSession.h"
#include "harness/triage/Cause.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSet.h"

using namespace bufsmith;
using namespace llvm;

/// By default one program in so many is JIT-executed under all its variants. A
/// prime spreads them evenly over shards.
static constexpr uint64_t jitPeriod = 53;

/// These features make programs that some of MLIR's passes may rightly break,
/// and only the generator's own pipelines leave those passes out. The user may
/// still ask for them.
static GeneratorOptions suitAnyPipeline(GeneratorOptions options) {
  for (StringRef feature : {"to-buffer-written", "manual-deallocation",
                            "memref.realloc", "bufferization.dealloc_tensor"})
    options.featureScales.try_emplace(feature, 0);
  return options;
}

Subject bufsmith::generateSubject(mlir::MLIRContext &context, Choices &choices,
                                  const GeneratorOptions &generator,
                                  const JudgeOptions &options, uint64_t index) {
  GeneratedProgram program = generateProgram(
      context, choices,
      options.pipeline.empty() ? generator : suitAnyPipeline(generator));
  mlir::ModuleOp module = *program.module;
  Subject subject{.module = std::move(program.module),
                  .ops = countOps(module),
                  .features = std::move(program.features)};
  Trial &trial = subject.trial;
  trial.live.module = module;
  if (!program.inputs.front().empty())
    trial.live.inputs = std::move(program.inputs);
  // The worker says what is wrong with a program that a generator has botched.
  if (mlir::ScopedDiagnosticHandler silence(&context,
                                            [](mlir::Diagnostic &) {});
      failed(mlir::verify(module)))
    trial = trial.asText();
  trial.entry = "main";
  trial.impatient = true;
  trial.engine = options.engine == Engine::Both && index % jitPeriod != 0
                     ? Engine::Screen
                     : options.engine;

  if (options.pipeline.empty()) {
    for (GeneratedPipeline &pipeline : program.pipelines)
      trial.variants.push_back(
          {std::move(pipeline.passes), !pipeline.deallocates});
  } else {
    constexpr unsigned seedCount = 4;
    for (std::string &pipeline :
         varyAnalysis(options.pipeline, choices.between(1, 250), seedCount))
      trial.variants.push_back({std::move(pipeline)});
  }
  trial.variants.push_back(getReferenceVariant());
  return subject;
}

/// Whether `longer` runs the passes of `shorter` and then more.
static bool extends(const Outcome &longer, const Outcome &shorter) {
  StringRef rest = longer.variant.pipeline;
  return rest.consume_front(shorter.variant.pipeline) && rest.starts_with(",");
}

static std::vector<Hit> findHits(const Subject &subject,
                                 ArrayRef<Outcome> outcomes) {
  std::vector<Hit> hits;
  StringSet<> seen;
  for (const Outcome &outcome : outcomes) {
    if (!isFinding(outcome.verdict))
      continue;
    // A fault that starts in a later pass must not hide behind one that
    // bufferization has under other options.
    bool inherited = false, startsLater = false;
    for (const Outcome &other : outcomes) {
      if (!extends(outcome, other))
        continue;
      inherited |= isFinding(other.verdict);
      startsLater |= other.verdict == Verdict::Clean;
    }
    std::string kind = getFamily(outcome.verdict).str() + outcome.pass +
                       getSymptom(outcome) +
                       (startsLater && outcome.pass.empty() ? "later" : "");
    if ((!inherited || !outcome.pass.empty()) && seen.insert(kind).second)
      hits.push_back({subject.trial.asText().program, outcome, subject.ops,
                      subject.features});
  }
  return hits;
}

/// Keeps a table of reasons small over any length of run.
static void countReason(std::map<std::string, uint64_t> &counts,
                        StringRef reason) {
  constexpr size_t maxReasons = 200;
  std::string general = generalize(reason);
  ++counts[counts.size() < maxReasons || counts.contains(general) ? general
                                                                  : "other"];
}

static void recordLoweringFault(const Subject &subject, const Outcome &outcome,
                                Tally &tally) {
  constexpr size_t maxCases = 10;
  countReason(tally.loweringFaults, outcome.loweringFault);
  if (tally.loweringCases.size() == maxCases)
    return;
  Case example = subject.trial.asText().program;
  example.pipeline = outcome.variant.pipeline;
  example.leaksAllowed = outcome.variant.leaksAllowed;
  tally.loweringCases.emplace(generalize(outcome.loweringFault), example.str());
}

std::vector<Hit> bufsmith::recordOutcomes(const Subject &subject,
                                          Outcomes &outcomes, Tally &tally) {
  ++tally.programs;
  tally.ops += subject.ops;
  if (!outcomes) {
    countReason(tally.unsupported, toString(outcomes.takeError()));
    return {};
  }

  bool executed = false, refused = false;
  for (const Outcome &outcome : *outcomes) {
    ++tally.variants;
    ++tally.verdicts[toString(outcome.verdict).str()];
    // The reference comes last, and on its own it tests nobody's pipeline.
    if (executed || !isReference(outcome.variant)) {
      tally.distinctRuns += outcome.interpreted || outcome.jitted;
      tally.jitRuns += outcome.jitted;
      executed |= outcome.interpreted || outcome.jitted;
    }
    if (!outcome.loweringFault.empty())
      recordLoweringFault(subject, outcome, tally);
    else if (outcome.verdict == Verdict::Unsupported ||
             outcome.verdict == Verdict::Undefined)
      countReason(tally.unsupported, outcome.detail);
    if (outcome.verdict == Verdict::Refused) {
      countReason(tally.refusals, outcome.pass + ": " + outcome.detail);
      refused = true;
    }
  }

  std::vector<Hit> hits = findHits(subject, *outcomes);
  tally.untriaged += hits.size();
  for (StringRef feature : subject.features) {
    FeatureCounts &counts = tally.features[feature.str()];
    ++counts.generated;
    counts.executed += executed;
    counts.refused += refused;
    counts.failed += !hits.empty();
  }
  return hits;
}

GeneratorOptions bufsmith::backOff(GeneratorOptions options,
                                   const Tally &tally) {
  constexpr uint64_t enoughPrograms = 20;
  constexpr double smallestScale = 0.15;
  auto getRate = [](const FeatureCounts &counts) {
    return static_cast<double>(counts.failed) / counts.generated;
  };
  std::vector<double> rates;
  for (const auto &[name, counts] : tally.features)
    rates.push_back(getRate(counts));
  if (rates.empty())
    return options;
  llvm::sort(rates);
  double tolerated = 1.5 * rates[rates.size() / 2] + 0.05;

  for (const auto &[name, counts] : tally.features)
    if (double excess = getRate(counts) / tolerated;
        excess > 1 && counts.generated >= enoughPrograms)
      options.featureScales.try_emplace(
          name, std::max(smallestScale, 1 / (excess * excess)));
  return options;
}

void ToolLimits::note(const Subject &subject, ArrayRef<Outcome> outcomes) {
  bool isRejected = any_of(outcomes, isBeyondTool);
  for (StringRef feature : subject.features) {
    if (isRejected)
      ++rejections[feature];
    else
      accepted.insert(feature);
  }
}

GeneratorOptions ToolLimits::restrict(GeneratorOptions options) const {
  // Fewer could all be the doing of other features in the same programs.
  constexpr unsigned enoughRejections = 4;
  for (const auto &[feature, count] : rejections)
    if (count >= enoughRejections && !accepted.contains(feature))
      options.featureScales[feature] = 0;
  return options;
}
