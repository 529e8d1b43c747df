// The options of every command that generates programs.

#ifndef BUFSMITH_TOOLS_COMMANDS_GENERATORFLAGS_H
#define BUFSMITH_TOOLS_COMMANDS_GENERATORFLAGS_H

#include "generators/Generator.h"
#include "tools/commands/Command.h"

namespace bufsmith {

struct GeneratorFlags {
  explicit GeneratorFlags(Command &command);

  llvm::Expected<GeneratorOptions> resolve() const;

  llvm::cl::opt<unsigned> size;
  llvm::cl::list<std::string> enabled, disabled;
};

} // namespace bufsmith

#endif // BUFSMITH_TOOLS_COMMANDS_GENERATORFLAGS_H
