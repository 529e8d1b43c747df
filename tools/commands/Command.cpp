#include "tools/commands/Command.h"

#include "harness/Installation.h"
#include "harness/Pipeline.h"
#include "harness/external/Probe.h"
#include "harness/process/ChildProcess.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "oracles/Dialects.h"
#include "oracles/Reference.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

#include <unistd.h>

using namespace bufsmith;
using namespace llvm;

static std::vector<Command *> &getCommands() {
  static std::vector<Command *> commands;
  return commands;
}

Command::Command(StringRef name, StringRef description, Function function)
    : SubCommand(name, description), function(function) {
  getCommands().push_back(this);
}

Command *Command::getChosen() {
  for (Command *command : getCommands())
    if (*command)
      return command;
  return nullptr;
}

JudgeFlags::JudgeFlags(Command &command)
    : pipeline("pipeline", cl::sub(command), cl::value_desc("text"),
               cl::desc("The passes to test, as inside builtin.module(...)")),
      engine("engine", cl::sub(command), cl::init(Engine::Both),
             cl::desc("What executes the programs"),
             cl::values(clEnumValN(Engine::Both, "both", "Both (the default)"),
                        clEnumValN(Engine::Interpreter, "interp",
                                   "The interpreter alone"),
                        clEnumValN(Engine::Jit, "jit",
                                   "Machine code under AddressSanitizer"))),
      allowLeaks("allow-leaks", cl::sub(command),
                 cl::desc("Do not count a leak as a finding")),
      passTimeout("pass-timeout", cl::sub(command), cl::value_desc("seconds"),
                  cl::desc("The CPU time after which a pass counts as hung "
                           "(default: by the size of the program)")),
      optTools("opt", cl::sub(command), cl::value_desc("tool"),
               cl::desc("Run the passes with this mlir-opt-like tool")),
      passPlugins("load-pass-plugin", cl::sub(command), cl::value_desc("file"),
                  cl::desc("Load passes from a plugin")),
      dialectPlugins("load-dialect-plugin", cl::sub(command),
                     cl::value_desc("file"),
                     cl::desc("Load dialects from a plugin")) {}

/// Reproducers run from other folders.
static std::string makeAbsolute(StringRef path) {
  SmallString<128> absolute(path);
  if (sys::fs::exists(path))
    (void)sys::fs::make_absolute(absolute);
  return absolute.str().str();
}

/// A plugin that is built for a tool's own MLIR may crash any other process.
static bool loadsSafely(function_ref<Error()> load) {
  ChildProcess trial([&](Channel &channel) {
    close(STDERR_FILENO);
    if (!errorToBool(load()))
      channel.sendBytes("loaded");
  });
  return trial.getChannel().receiveBytes().has_value();
}

/// With `isForTool`, it is no error that only the tool can load the plugin.
template <typename Plugin>
static Error loadPlugin(const std::string &path, bool isForTool,
                        function_ref<void(Plugin &)> enable) {
  auto load = [&]() -> Error {
    Expected<Plugin> plugin = Plugin::load(path);
    if (plugin)
      enable(*plugin);
    return plugin.takeError();
  };
  if (isForTool && sys::fs::is_regular_file(path) && !loadsSafely(load))
    return Error::success();
  return load();
}

Expected<std::vector<JudgeOptions>>
JudgeFlags::resolveAll(Environment &environment) const {
  JudgeOptions options{.registry = &environment.registry,
                       .engine = engine,
                       .pipeline = pipeline,
                       .allowLeaks = allowLeaks,
                       .extraLowering = environment.extraLowering,
                       .passTimeout = passTimeout};
  if (!(passTimeout >= 0))
    return createStringError("--pass-timeout must be 0 or more seconds");
  // An unset shell variable must not put the built-in variants in its place.
  if (pipeline.getNumOccurrences() && StringRef(pipeline).trim().empty())
    return createStringError("--pipeline is empty");
  for (const std::string &path : passPlugins)
    if (Error error = loadPlugin<mlir::PassPlugin>(
            options.passPlugins.emplace_back(makeAbsolute(path)),
            !optTools.empty(), [](mlir::PassPlugin &plugin) {
              plugin.registerPassRegistryCallbacks();
            }))
      return error;
  for (const std::string &path : dialectPlugins)
    if (Error error = loadPlugin<mlir::DialectPlugin>(
            options.dialectPlugins.emplace_back(makeAbsolute(path)),
            !optTools.empty(), [&](mlir::DialectPlugin &plugin) {
              plugin.registerDialectRegistryCallbacks(environment.registry);
            }))
      return error;
  if (optTools.empty()) {
    if (Error error = checkPipeline(pipeline))
      return error;
    return std::vector{options};
  }

  std::vector<JudgeOptions> all;
  for (const std::string &tool : optTools)
    if (Error error = adoptTool(options, tool).moveInto(all.emplace_back()))
      return error;
  return all;
}

Expected<JudgeOptions> JudgeFlags::resolve(Environment &environment) const {
  if (optTools.size() > 1)
    return createStringError("only `check` takes more than one --opt");
  auto all = resolveAll(environment);
  if (!all)
    return all.takeError();
  return all->front();
}

void bufsmith::registerEverything(mlir::DialectRegistry &registry) {
  registerUpstreamDialects(registry);
  mlir::registerAllPasses();
  registerReferencePass();
}

void bufsmith::printError(Error error) {
  outs().flush();
  WithColor::error(errs(), "bufsmith") << toString(std::move(error)) << '\n';
}

Expected<std::chrono::duration<double>>
bufsmith::parseDuration(StringRef text) {
  StringRef number = text;
  double unit = number.consume_back("h")   ? 3600
                : number.consume_back("m") ? 60
                                           : (number.consume_back("s"), 1);
  double count = 0;
  if (number.getAsDouble(count) || !(count > 0) || !std::isfinite(count))
    return createStringError(
        "'" + text + "' is not a length of time such as 45s, 10m or 8h");
  return std::chrono::duration<double>(count * unit);
}

std::string bufsmith::getShippedCorpus(StringRef name) {
  return getInstalledPath("share/bufsmith/corpus/" + name);
}
