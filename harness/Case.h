// Case files: plain MLIR whose header comments say how to judge it.

#ifndef BUFSMITH_HARNESS_CASE_H
#define BUFSMITH_HARNESS_CASE_H

#include "oracles/Verdict.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <string>
#include <vector>

namespace bufsmith {

struct Case {
  /// The file that it came from, and the line at which its chunk starts.
  std::string file = "case.mlir";
  unsigned firstLine = 1;
  /// Text or bytecode. Header lines are blanked, so that line numbers hold.
  std::string ir;

  /// `PIPELINE`; empty when there is none.
  std::string pipeline;
  /// `INPUT`, one for each run.
  std::vector<std::string> inputs;
  /// `EXPECT`.
  std::vector<Verdict> expected;
  /// `LEAKS`.
  bool leaksAllowed = false;
  /// `CAUSE`: the causes that this case stands for among known bugs.
  std::vector<std::string> causes;

  /// Why the header cannot be read; such a case is an error when judged.
  std::string headerError;
  /// Why `EXPECT` cannot be read, which is an error for the gate alone.
  std::string expectError;

  /// The text of a case file.
  std::string str() const;
};

llvm::json::Value toJSON(const Case &testCase);
bool fromJSON(const llvm::json::Value &json, Case &testCase,
              llvm::json::Path path);

/// Splits a file's contents at `// -----` and reads each chunk's header.
std::vector<Case> parseCases(llvm::StringRef contents, llvm::StringRef file);

/// Reads the file `path`, or standard input for "-".
llvm::Expected<std::vector<Case>> readCases(llvm::StringRef path);

/// `path` itself, or for a folder the `.mlir` and `.mlirbc` files below it,
/// sorted. A missing path and a folder with no such file are errors.
llvm::Expected<std::vector<std::string>> findCaseFiles(llvm::StringRef path,
                                                       bool mayBeEmpty = false);

/// Whether `a` is the better case for a finding. The order is total, so the
/// best case does not depend on which came first.
bool isBetterCase(const Case &a, const Case &b);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_CASE_H
