// Fills in `templates/issue.md`. Text from the case goes into code spans and
// fences only, where it can be neither markup nor a mention of a user.

#include "reports/IssueText.h"

#include "reports/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufsmith;
using namespace llvm;

static constexpr StringLiteral issueTemplate =
#include "embedded/issue.md.inc"
    ;

static StringRef describeSymptom(Verdict verdict) {
  switch (verdict) {
  case Verdict::WrongResult:
    return "changes the result of a program";
  case Verdict::Leak:
    return "leaks a buffer";
  case Verdict::DoubleFree:
    return "frees a buffer twice";
  case Verdict::UseAfterFree:
    return "causes a use after free";
  case Verdict::InvalidFree:
    return "frees memory that is not a heap buffer";
  case Verdict::OutOfBounds:
    return "causes an access out of bounds";
  case Verdict::WriteToReadonly:
    return "writes to a read-only buffer";
  case Verdict::AbiViolation:
    return "breaks the function-boundary ABI";
  case Verdict::InvalidIr:
    return "produces invalid IR";
  case Verdict::CompilerCrash:
    return "crashes";
  case Verdict::CompilerHang:
    return "hangs";
  default:
    return toString(verdict);
  }
}

std::string bufsmith::renderIssue(const Finding &finding,
                                  const Reproducer &reproducer) {
  const Diagnosis &diagnosis = finding.diagnosis;
  const Outcome &outcome = diagnosis.outcome;
  std::string values;
  if (!outcome.input.empty())
    values += "arguments: " + outcome.input + "\n";
  if (!outcome.expected.empty())
    values +=
        "expected:  " + outcome.expected + "\nactual:    " + outcome.actual;
  return renderTemplate(
      issueTemplate,
      json::Object{
          {"id", finding.id},
          {"pass", quoteForMarkdown(outcome.pass)},
          {"symptom", describeSymptom(outcome.verdict)},
          {"cause", quoteForMarkdown(diagnosis.cause)},
          {"explanation", diagnosis.explanation == outcome.detail
                              ? ""
                              : quoteForMarkdown(diagnosis.explanation)},
          {"detail", quoteForMarkdown(outcome.detail)},
          {"note", quoteForMarkdown(outcome.note)},
          {"version", quoteForMarkdown(finding.mlirVersion)},
          {"tool", quoteForMarkdown(finding.optTool)},
          {"known", finding.known},
          {"case", fenceForMarkdown(diagnosis.reduced.str(), "mlir")},
          {"command", fenceForMarkdown(getOptCommand(finding), "sh")},
          {"reference", usesReference(finding)},
          {"values", fenceForMarkdown(values, "text")},
          {"frames", fenceForMarkdown(join(outcome.frames, "\n"), "text")},
          {"beforeIsCase", StringRef(diagnosis.irBefore).trim() ==
                               StringRef(diagnosis.reduced.ir).trim()},
          {"before", fenceForMarkdown(diagnosis.irBefore, "mlir")},
          {"after", fenceForMarkdown(diagnosis.irAfter, "mlir")},
          {"crash", outcome.verdict == Verdict::CompilerCrash ||
                        outcome.verdict == Verdict::CompilerHang},
          {"runs", reproducer.runsProgram},
          {"limit", reproducer.limit}},
      Escaping::None);
}
