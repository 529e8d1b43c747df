// Links object files into this process with ORC.

#ifndef BUFSMITH_TOOLS_EXECUTOR_LOADER_H
#define BUFSMITH_TOOLS_EXECUTOR_LOADER_H

#include "tools/executor/Runtime.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace bufsmith::executor {

class Loader {
public:
  Loader();
  ~Loader();

  /// Replaces the last object. This one can refer to the runtime's symbols and
  /// to nothing else.
  llvm::Expected<Entry> load(llvm::StringRef object);

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace bufsmith::executor

#endif // BUFSMITH_TOOLS_EXECUTOR_LOADER_H
