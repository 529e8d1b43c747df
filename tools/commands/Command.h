// How a subcommand joins the command line. Each lives in a file of its own.

#ifndef BUFSMITH_TOOLS_COMMANDS_COMMAND_H
#define BUFSMITH_TOOLS_COMMANDS_COMMAND_H

#include "harness/Judge.h"
#include "llvm/Support/CommandLine.h"

#include <chrono>

namespace bufsmith {

enum class ExitStatus {
  Success = 0,
  /// A finding or a regression.
  Failure = 1,
  /// Bad usage or unreadable input.
  BadInput = 2,
  NothingJudged = 3,
};

/// What the program's `main` brings to every command.
struct Environment {
  mlir::DialectRegistry &registry;
  std::string extraLowering;
  std::string commandLine;
};

/// A subcommand, which registers itself. An error from its function is printed
/// and gives `ExitStatus::BadInput`.
class Command : public llvm::cl::SubCommand {
public:
  using Function = llvm::Expected<ExitStatus> (*)(Environment &);

  Command(llvm::StringRef name, llvm::StringRef description, Function function);

  /// The command that the parsed command line chose, if any.
  static Command *getChosen();

  Function function;
};

/// The options of every command that judges.
struct JudgeFlags {
  explicit JudgeFlags(Command &command);

  /// Loads the plugins and checks the pipeline. Gives one set of options for
  /// each `--opt`, or one for the linked MLIR.
  llvm::Expected<std::vector<JudgeOptions>>
  resolveAll(Environment &environment) const;
  /// The same for a command that takes at most one `--opt`.
  llvm::Expected<JudgeOptions> resolve(Environment &environment) const;

  llvm::cl::opt<std::string> pipeline;
  llvm::cl::opt<Engine> engine;
  llvm::cl::opt<bool> allowLeaks;
  llvm::cl::opt<double> passTimeout;
  llvm::cl::list<std::string> optTools, passPlugins, dialectPlugins;
};

/// Registers MLIR's dialects and passes, and the reference.
void registerEverything(mlir::DialectRegistry &registry);

void printError(llvm::Error error);

/// Reads a length of time such as "90", "45s", "10m" or "1.5h".
llvm::Expected<std::chrono::duration<double>>
parseDuration(llvm::StringRef text);

/// The folder `corpus/NAME` that ships with this build or installation.
std::string getShippedCorpus(llvm::StringRef name);

} // namespace bufsmith

#endif // BUFSMITH_TOOLS_COMMANDS_COMMAND_H
