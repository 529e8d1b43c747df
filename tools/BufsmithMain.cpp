#include "tools/BufsmithMain.h"

#include "harness/Version.h"
#include "tools/commands/Command.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace bufsmith;
using namespace llvm;

static std::string quoteCommandLine(int argc, char **argv) {
  std::string text = sys::path::filename(argv[0]).str();
  raw_string_ostream os(text);
  for (StringRef argument : ArrayRef(argv, argc).drop_front()) {
    os << ' ';
    sys::printArg(os, argument, /*Quote=*/false);
  }
  return text;
}

static Expected<ExitStatus> run(int argc, char **argv,
                                Environment &environment) {
  // libLLVM registers options of its own, by the hundred.
  cl::HideUnrelatedOptions(ArrayRef<const cl::OptionCategory *>());
  cl::SetVersionPrinter([](raw_ostream &os) {
    os << "bufsmith " << getVersion() << "\nMLIR " << getMlirVersion() << '\n';
  });
  if (!cl::ParseCommandLineOptions(
          argc, argv,
          "bufsmith finds bugs in MLIR's bufferization and deallocation\n",
          &errs()))
    return ExitStatus::BadInput;
  Command *command = Command::getChosen();
  if (!command)
    return createStringError("no command given; see `bufsmith --help`");

  registerEverything(environment.registry);
  return command->function(environment);
}

int bufsmith::bufsmithMain(int argc, char **argv,
                           mlir::DialectRegistry &registry,
                           StringRef extraLowering) {
  // A crash outside a worker is a bug of ours, and its report needs a stack.
  sys::PrintStackTraceOnErrorSignal(argv[0]);
  Environment environment{registry, extraLowering.str(),
                          quoteCommandLine(argc, argv)};
  Expected<ExitStatus> status = run(argc, argv, environment);
  // Left to LLVM, lost output would exit 1, which stands for a finding.
  outs().flush();
  std::error_code lost = outs().error();
  outs().clear_error();
  if (status && lost)
    status = createStringError("cannot write the output: " + lost.message());
  if (status)
    return static_cast<int>(*status);
  printError(status.takeError());
  return static_cast<int>(ExitStatus::BadInput);
}
