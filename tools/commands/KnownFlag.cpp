#include "tools/commands/KnownFlag.h"

using namespace bufsmith;
using namespace llvm;

KnownFlag::KnownFlag(Command &command, StringRef description)
    : folder("known", cl::sub(command), cl::value_desc("folder"),
             cl::desc(description)) {}

Expected<KnownCauses> KnownFlag::resolve(const JudgeOptions &options) const {
  if (folder.getNumOccurrences() > 1)
    return createStringError(
        "--known takes one folder; put links to the others in it");
  return KnownCauses::load(folder.getNumOccurrences()
                               ? folder.getValue()
                               : getShippedCorpus("known"),
                           options);
}
