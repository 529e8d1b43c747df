// Lets a long command wind up, and keep its work, on Ctrl-C or SIGTERM.

#ifndef BUFSMITH_HARNESS_PROCESS_INTERRUPT_H
#define BUFSMITH_HARNESS_PROCESS_INTERRUPT_H

namespace bufsmith {

/// From now on either signal only makes `wasInterrupted` true.
void catchInterrupts();
bool wasInterrupted();

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_PROCESS_INTERRUPT_H
