#include "harness/process/Interrupt.h"

#include <csignal>

static volatile std::sig_atomic_t interrupted = 0;

void bufsmith::catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool bufsmith::wasInterrupted() { return interrupted; }
