// The bugs that a campaign should count but not call new.

#ifndef BUFSMITH_FUZZ_KNOWNCAUSES_H
#define BUFSMITH_FUZZ_KNOWNCAUSES_H

#include "harness/Judge.h"
#include "llvm/ADT/StringMap.h"

namespace bufsmith {

class KnownCauses {
public:
  /// Reads the cases below `folder`. One with no `CAUSE` line is diagnosed.
  static llvm::Expected<KnownCauses> load(llvm::StringRef folder,
                                          const JudgeOptions &options);

  bool contains(llvm::StringRef cause) const { return ids.contains(cause); }
  /// The causes that one known case lists share the ID of the first.
  std::string getId(llvm::StringRef cause) const;

private:
  llvm::StringMap<std::string> ids;
};

} // namespace bufsmith

#endif // BUFSMITH_FUZZ_KNOWNCAUSES_H
