#include "fuzz/Guidance.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

using namespace bufsmith;

extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*target)(const uint8_t *, size_t));

/// libFuzzer clears this section before each input, and reads it afterwards.
[[gnu::used, gnu::retain, gnu::section("__libfuzzer_extra_counters")]] alignas(
    64) static std::array<uint8_t, 1 << 16> counters;

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

/// Every other input is drawn afresh. Small edits alone keep a program's swarm
/// of features, and so take very long to reach the rare ones.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  std::mt19937 random(seed);
  if (random() % 2)
    return LLVMFuzzerMutate(data, size, maxSize);
  std::generate_n(data, maxSize, std::ref(random));
  return maxSize;
}

void bufsmith::runLibFuzzer(std::vector<std::string> arguments,
                            GuidedTarget target) {
  // libFuzzer's callback takes no state.
  static GuidedTarget current;
  current = target;

  // A later flag overrides these. The generator reads a few bytes for each op,
  // so short inputs would all be small programs.
  arguments.insert(arguments.begin() + 1, {"-max_len=512", "-len_control=0"});
  std::vector<char *> pointers;
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  int argc = pointers.size();
  pointers.push_back(nullptr);
  char **argv = pointers.data();
  std::exit(
      LLVMFuzzerRunDriver(&argc, &argv, [](const uint8_t *data, size_t size) {
        for (unsigned hash : current({data, size}))
          counters[(hash ^ (hash >> 16)) % counters.size()] = 1;
        return 0;
      }));
}
