// Preloaded into a tool, this holds it just before `main` and runs a copy for
// each request, so that it is linked and initialised only once. It uses no C++
// library, since the tool may bring its own.

#include "harness/external/ForkProtocol.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <initializer_list>
#include <string_view>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bufsmith;
using Main = int(int, char **, char **);

static Main *toolMain = nullptr;

/// Runs the tool as the request from `word` to `end` says.
[[noreturn]] static void runCopy(int argc, char **argv, char *word,
                                 const char *end, ToolFiles files) {
  setpgid(0, 0);
  close(inheritedFile);
  dup2(files.input, STDIN_FILENO);
  dup2(files.output, STDOUT_FILENO);
  dup2(files.output, STDERR_FILENO);
  close(files.input);
  close(files.output);

  // Not by `putenv`, for a shell has its own, which does not work yet.
  size_t room = argc + (end - word);
  for (char **variable = environ; *variable; ++variable)
    ++room;
  auto **arguments = static_cast<char **>(calloc(2 * room, sizeof(char *)));
  char **variables = arguments + room, **next = variables;
  for (char **variable = environ; *variable; ++variable)
    if (!std::string_view(*variable).starts_with("LD_PRELOAD="))
      *next++ = *variable;
  for (; *word; word += strlen(word) + 1)
    *next++ = word;
  environ = variables;

  // The server's last argument is a stand-in. A script's name comes before it.
  next = std::copy_n(argv, argc - 1, arguments);
  for (++word; word < end; word += strlen(word) + 1)
    *next++ = word;
  exit(toolMain(next - arguments, arguments, environ));
}

static int serve(int argc, char **argv, char **) {

  static char words[1 << 17];
  auto *answer =
      static_cast<pid_t *>(mmap(nullptr, sizeof(pid_t), PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *answer = getpid();
  while (send(inheritedFile, answer, sizeof *answer, MSG_NOSIGNAL) > 0) {
    ToolFiles files;
    size_t size =
        ForkMessage(words, sizeof words).receive(inheritedFile, files);
    if (size == 0)
      break;
    *answer = -1;
    // The copy is orphaned at once, which makes it a child of the requester.
    pid_t between = fork();
    if (between == 0) {
      pid_t copy = fork();
      if (copy == 0)
        runCopy(argc, argv, words, words + size, files);
      setpgid(copy, copy);
      *answer = copy;
      _exit(0);
    }
    waitpid(between, nullptr, 0);
    for (int file : {files.input, files.output, files.lifeline})
      close(file);
  }
  _exit(0);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): it stands in for glibc's.
extern "C" int __libc_start_main(Main *main, int argc, char **argv,
                                 void (*init)(), void (*fini)(),
                                 void (*loaderFini)(), void *stackEnd) {
  toolMain = main;
  auto *next = reinterpret_cast<decltype(&__libc_start_main)>(
      dlsym(RTLD_NEXT, "__libc_start_main"));
  return next(serve, argc, argv, init, fini, loaderFini, stackEnd);
}
