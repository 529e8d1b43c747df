// The messages between a judge and its worker. A request is followed by the IR
// as plain bytes, since it may be bytecode. The worker answers with a plan, and
// then with each outcome as it has it, so that a crash loses nothing.

#ifndef BUFSMITH_HARNESS_WORKER_PROTOCOL_H
#define BUFSMITH_HARNESS_WORKER_PROTOCOL_H

#include "harness/Judge.h"

namespace bufsmith {

struct Request {
  Trial trial;
  /// The outcomes to leave out, by their index, which counts variants within
  /// entries.
  std::vector<unsigned> settled;
};

struct Plan {
  std::vector<std::string> entries;
  std::vector<Variant> variants;
};

struct Reply {
  enum Kind { Planned, Provisional, Judged, Finished, Failed };
  Kind kind = Finished;
  Plan plan;
  /// A provisional outcome is the interpreter's, and stands if the JIT crashes.
  Outcome outcome;
  unsigned index = 0;
  std::string error;
};

llvm::json::Value toJSON(const Request &request);
bool fromJSON(const llvm::json::Value &json, Request &request,
              llvm::json::Path path);
llvm::json::Value toJSON(const Reply &reply);
bool fromJSON(const llvm::json::Value &json, Reply &reply,
              llvm::json::Path path);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_PROTOCOL_H
