// `bufsmith gate --baseline-opt`: fails on what a new compiler gets wrong and
// an old one does not.

#ifndef BUFSMITH_TOOLS_COMMANDS_BASELINEGATE_H
#define BUFSMITH_TOOLS_COMMANDS_BASELINEGATE_H

#include "fuzz/Gate.h"
#include "tools/commands/Command.h"

namespace bufsmith {

/// Prints the line for a case that fails or is fixed, and nothing for another.
void printIfNotable(const GateResult &result);

struct BaselineFlags {
  explicit BaselineFlags(Command &command);

  bool isChosen() const { return tool.getNumOccurrences(); }
  /// Fails on a flag that means nothing without `--baseline-opt`.
  llvm::Error checkUnused() const;

  /// Prints what it finds in `files` and in fresh programs, and adds that to
  /// `results`.
  llvm::Expected<ExitStatus> run(const JudgeOptions &options,
                                 llvm::ArrayRef<std::string> files,
                                 std::vector<GateResult> &results) const;

  llvm::cl::opt<std::string> tool, duration, out;
  llvm::cl::opt<uint64_t> programs, seed;
};

} // namespace bufsmith

#endif // BUFSMITH_TOOLS_COMMANDS_BASELINEGATE_H
