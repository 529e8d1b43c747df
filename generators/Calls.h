// Opens, ends and calls the functions of a program.

#ifndef BUFSMITH_GENERATORS_CALLS_H
#define BUFSMITH_GENERATORS_CALLS_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

/// Adds a function to the module. `buildBody` fills its scope, up to and
/// including the last return.
Function &buildFunction(ProgramBuilder &b, llvm::StringRef name,
                        llvm::function_ref<void(Function &)> buildBody);

/// Returns from the current function, which must not be the entry.
void buildReturn(ProgramBuilder &b);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_CALLS_H
