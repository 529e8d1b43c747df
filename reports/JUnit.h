// Test results in the XML that CI services read.

#ifndef BUFSMITH_REPORTS_JUNIT_H
#define BUFSMITH_REPORTS_JUNIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace bufsmith {

struct JUnitTest {
  std::string name, className, file;
  unsigned line = 1;
  double seconds = 0;
  /// The kind of failure; empty for a test that passed.
  std::string failure;
  std::string message;
};

std::string renderJUnit(llvm::StringRef suite, llvm::ArrayRef<JUnitTest> tests);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_JUNIT_H
