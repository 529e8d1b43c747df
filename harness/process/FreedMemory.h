// Makes a pass that uses memory after freeing it crash at the first such use.
// Left alone, its symptom changes with the state of the heap.

#ifndef BUFSMITH_HARNESS_PROCESS_FREEDMEMORY_H
#define BUFSMITH_HARNESS_PROCESS_FREEDMEMORY_H

namespace bufsmith {

/// While this is on, `free` fills a block with junk and never reuses it.
void poisonFreedMemory(bool on);

/// Overwrites the frames of calls that have returned, so that the next call to
/// read a variable that it has not set finds nothing harmless there.
void poisonStack();

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_PROCESS_FREEDMEMORY_H
