// Runs loaded machine code, and gives it the functions that it calls.

#ifndef BUFSMITH_TOOLS_EXECUTOR_RUNTIME_H
#define BUFSMITH_TOOLS_EXECUTOR_RUNTIME_H

#include "harness/jit/Protocol.h"

namespace bufsmith::executor {

/// Takes its arguments from a frame, and leaves its results there.
using Entry = void (*)(wire::Word *);

struct Symbol {
  std::string name;
  void *address;
};

/// The functions of `wire::symbol`.
std::vector<Symbol> getRuntimeSymbols();

/// Turns ASan's errors and fatal signals into traps, which go to `channel`.
void reportTrapsTo(int channel);

/// Reports `reason` and exits, since the program may have damaged this process.
[[noreturn]] void trap(wire::Trap reason);

wire::Report execute(Entry entry, const wire::Program &program, wire::Run &run);

} // namespace bufsmith::executor

#endif // BUFSMITH_TOOLS_EXECUTOR_RUNTIME_H
