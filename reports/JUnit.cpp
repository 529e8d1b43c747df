// Gathers the data for `templates/junit.xml`, which escapes all of it.

#include "reports/JUnit.h"

#include "reports/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufsmith;
using namespace llvm;

static constexpr StringLiteral junitTemplate =
#include "embedded/junit.xml.inc"
    ;

std::string bufsmith::renderJUnit(StringRef suite, ArrayRef<JUnitTest> tests) {
  json::Array cases;
  size_t failures = 0;
  double seconds = 0;
  for (const JUnitTest &test : tests) {
    failures += !test.failure.empty();
    seconds += test.seconds;
    cases.push_back(json::Object{{"name", makeOneLine(test.name)},
                                 {"class", makeOneLine(test.className)},
                                 {"file", makeOneLine(test.file)},
                                 {"line", std::to_string(test.line)},
                                 {"time", formatv("{0:F3}", test.seconds)},
                                 {"failure", makeOneLine(test.failure)},
                                 {"message", makeOneLine(test.message)}});
  }
  return renderTemplate(junitTemplate,
                        json::Object{{"suite", makeOneLine(suite)},
                                     {"tests", std::to_string(tests.size())},
                                     {"failures", std::to_string(failures)},
                                     {"time", formatv("{0:F3}", seconds)},
                                     {"cases", std::move(cases)}},
                        Escaping::Markup);
}
