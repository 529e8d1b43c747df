// The one program that links the ASan runtime. This process runs no machine
// code itself: it stays pristine, and forks a server for each channel that it
// is handed.

#include "harness/jit/Channel.h"
#include "tools/executor/Loader.h"
#include "tools/executor/Runtime.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <set>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bufsmith;

/// The runtime accounts for leaks and handles signals itself.
extern "C" const char *__asan_default_options() {
  return "detect_leaks=0:malloc_context_size=0:symbolize=0:redzone=128:"
         "quarantine_size_mb=16:max_malloc_fill_size=0:"
         "allocator_may_return_null=1:handle_segv=0:handle_sigbus=0:"
         "handle_sigfpe=0:detect_stack_use_after_return=0";
}

static void endWith(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(0);
}

static void serve(int channel, executor::Loader &loader) {
  executor::reportTrapsTo(channel);
  for (wire::Program program; wire::receiveMessage(channel, program);) {
    llvm::Expected<executor::Entry> entry = loader.load(program.object);
    std::string error = entry ? "" : toString(entry.takeError());
    if (!wire::sendMessage(channel, error))
      return;
    if (!error.empty())
      continue;
    for (wire::Run &run : program.runs) {
      wire::Report report = executor::execute(*entry, program, run);
      wire::Trap noTrap;
      if (!wire::sendBytes(channel, &noTrap, sizeof noTrap) ||
          !wire::sendMessage(channel, report))
        return;
    }
  }
}

int main(int argc, char **argv) {
  pid_t parent = 0;
  if (argc != 2 || llvm::StringRef(argv[1]).getAsInteger(10, parent)) {
    llvm::errs() << "bufsmith-executor is started by bufsmith, not by hand\n";
    return 2;
  }
  endWith(parent);
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);

  executor::Loader loader;
  pid_t self = getpid();
  std::set<pid_t> servers;
  for (int channel; (channel = wire::DescriptorMessage().receive(
                         wire::controlDescriptor)) >= 0;) {
    pid_t server = fork();
    if (server == 0) {
      endWith(self);
      close(wire::controlDescriptor);
      serve(channel, loader);
      _exit(0);
    }
    close(channel);
    if (server > 0)
      servers.insert(server);
    for (pid_t ended; (ended = waitpid(-1, nullptr, WNOHANG)) > 0;)
      servers.erase(ended);
  }
  // Waiting adds their CPU time to that of our parent's children.
  for (pid_t server : servers) {
    kill(server, SIGKILL);
    waitpid(server, nullptr, 0);
  }
  _exit(0);
}
