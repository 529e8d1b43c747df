// An object that a process shares with the children that it forks.

#ifndef BUFSMITH_HARNESS_PROCESS_SHAREDMEMORY_H
#define BUFSMITH_HARNESS_PROCESS_SHAREDMEMORY_H

#include "llvm/Support/ErrorHandling.h"

#include <new>
#include <sys/mman.h>

namespace bufsmith {

/// `T` must hold no pointer to the heap, and need no destructor.
template <typename T>
class SharedMemory {
public:
  SharedMemory() {
    void *memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
      llvm::report_bad_alloc_error("cannot map shared memory");
    object = new (memory) T;
  }
  SharedMemory(const SharedMemory &) = delete;
  ~SharedMemory() { munmap(object, sizeof(T)); }

  T &operator*() const { return *object; }
  T *operator->() const { return object; }

private:
  T *object;
};

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_PROCESS_SHAREDMEMORY_H
