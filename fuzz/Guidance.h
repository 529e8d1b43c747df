// Lets libFuzzer choose the programs, by what the passes did with earlier ones.

#ifndef BUFSMITH_FUZZ_GUIDANCE_H
#define BUFSMITH_FUZZ_GUIDANCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace bufsmith {

/// Judges the program that the bytes stand for, and gives the feedback on it.
using GuidedTarget =
    llvm::function_ref<std::vector<unsigned>(llvm::ArrayRef<uint8_t>)>;

/// Runs libFuzzer with the command line `arguments`, and exits as it does.
[[noreturn]] void runLibFuzzer(std::vector<std::string> arguments,
                               GuidedTarget target);

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_GUIDANCE_H
