// `--known`, which says what bugs a campaign does not call new.

#ifndef BUFSMITH_TOOLS_COMMANDS_KNOWNFLAG_H
#define BUFSMITH_TOOLS_COMMANDS_KNOWNFLAG_H

#include "fuzz/KnownCauses.h"
#include "tools/commands/Command.h"

namespace bufsmith {

struct KnownFlag {
  KnownFlag(Command &command, llvm::StringRef description);

  /// The causes in the given folder, or else those of the shipped corpus.
  llvm::Expected<KnownCauses> resolve(const JudgeOptions &options) const;

  llvm::cl::opt<std::string> folder;
};

} // namespace bufsmith

#endif // BUFSMITH_TOOLS_COMMANDS_KNOWNFLAG_H
