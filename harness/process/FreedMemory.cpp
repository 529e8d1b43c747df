#include "harness/process/FreedMemory.h"

#include <cstring>
#include <malloc.h>

extern "C" void __libc_free(void *block);

static bool poisoning = false;

void bufsmith::poisonFreedMemory(bool on) { poisoning = on; }

/// Takes the place of glibc's, whose M_PERTURB spares small blocks.
extern "C" void free(void *block) noexcept {
  if (!poisoning || !block)
    return __libc_free(block);
  std::memset(block, 0xA5, malloc_usable_size(block));
}

[[gnu::noinline]] void bufsmith::poisonStack() {
  char frames[1 << 15];
  std::memset(frames, 0xA5, sizeof frames);
  asm volatile("" : : "r"(frames) : "memory");
}
