// `bufsmith check`: one verdict for each entry of each case.

#include "tools/commands/Command.h"
#include "llvm/Support/WithColor.h"

using namespace bufsmith;
using namespace llvm;

static Expected<ExitStatus> runCheck(Environment &environment);

static Command command("check", "Judge MLIR files", runCheck);
static JudgeFlags judgeFlags(command);
static cl::list<std::string> paths(cl::Positional, cl::sub(command),
                                   cl::desc("<files, folders or ->"),
                                   cl::OneOrMore);
static cl::opt<bool> asJson("json", cl::sub(command),
                            cl::desc("Print one JSON object for each entry"));

static json::Object describe(const Outcome &outcome) {
  json::Object object = std::move(*toJSON(outcome).getAsObject());
  for (StringRef key : {"function", "pass", "detail"})
    object.try_emplace(key, "");
  object.erase("source_defined");
  return object;
}

static void printJson(const Case &testCase, const Judgement &judgement) {
  json::Object object = describe(judgement.outcome);
  object["file"] = json::isUTF8(testCase.file) ? testCase.file
                                               : json::fixUTF8(testCase.file);
  object["line"] = testCase.firstLine;
  if (judgement.reference)
    object["reference"] = describe(*judgement.reference);
  outs() << json::Value(std::move(object)) << '\n';
}

static void printField(StringRef name, StringRef value) {
  if (!value.empty())
    outs() << "  " << name << ": " << value << '\n';
}

static void printText(const Case &testCase, const Judgement &judgement) {
  const Outcome &outcome = judgement.outcome;
  outs() << testCase.file;
  if (testCase.firstLine > 1)
    outs() << ':' << testCase.firstLine;
  if (!outcome.function.empty())
    outs() << ": @" << outcome.function;
  outs() << ": ";
  WithColor(outs(), isFinding(outcome.verdict)          ? raw_ostream::RED
                    : outcome.verdict == Verdict::Clean ? raw_ostream::GREEN
                                                        : raw_ostream::YELLOW)
      << toString(outcome.verdict);
  if (!outcome.pass.empty())
    outs() << " (" << outcome.pass << ')';
  if (!outcome.detail.empty())
    outs() << ": " << outcome.detail;
  outs() << '\n';

  if (isFinding(outcome.verdict)) {
    printField("pipeline", outcome.variant.pipeline);
    printField("input", outcome.input);
    printField("expected", outcome.expected);
    printField("actual", outcome.actual);
    for (const std::string &frame : outcome.frames)
      printField("frame", frame);
  }
  printField("note", outcome.note);
  printField("lowering fault", outcome.loweringFault);
  if (const std::optional<Outcome> &reference = judgement.reference)
    printField("the reference fails too, so an op's model is at fault",
               toString(reference->verdict).str() + ": " + reference->detail);
}

namespace {
/// Goes on past whatever cannot be read.
struct Checker {
  Judge judge;
  bool sawFinding = false, sawError = false, sawJudged = false;

  template <typename T>
  T orReport(Expected<T> result) {
    if (result)
      return std::move(*result);
    sawError = true;
    printError(result.takeError());
    return {};
  }

  void check(const Case &testCase) {
    for (const Judgement &judgement : orReport(judge.check(testCase))) {
      Verdict verdict = judgement.outcome.verdict;
      sawFinding |= isFinding(verdict);
      sawJudged |= verdict == Verdict::Clean || verdict == Verdict::Refused;
      (asJson ? printJson : printText)(testCase, judgement);
      outs().flush();
    }
  }
};
} // namespace

static Expected<ExitStatus> runCheck(Environment &environment) {
  Expected<JudgeOptions> options = judgeFlags.resolve(environment);
  if (!options)
    return options.takeError();

  Checker checker{Judge(*options)};
  for (const std::string &path : paths)
    for (const std::string &file : checker.orReport(findCaseFiles(path)))
      for (const Case &testCase : checker.orReport(readCases(file)))
        checker.check(testCase);

  if (checker.sawFinding)
    return ExitStatus::Failure;
  if (checker.sawError)
    return ExitStatus::BadInput;
  return checker.sawJudged ? ExitStatus::Success : ExitStatus::NothingJudged;
}
