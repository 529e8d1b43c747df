// The messages between a judge and its worker. The worker answers a request
// with a plan, and then with each outcome.

#ifndef BUFSMITH_HARNESS_WORKER_PROTOCOL_H
#define BUFSMITH_HARNESS_WORKER_PROTOCOL_H

#include "harness/Judge.h"
#include "harness/process/Bytes.h"
#include "harness/process/ChildProcess.h"

namespace bufsmith {

struct Request {
  Trial trial;
  /// The outcomes to leave out, by their index, which counts variants within
  /// entries.
  std::vector<unsigned> settled;
  /// `Trial::live`, as a `ProgramEncoder` gives it.
  std::string encodedProgram;

  std::string encode() const;
  static Request decode(llvm::StringRef bytes);
};

struct Plan {
  std::vector<std::string> entries;
  std::vector<Variant> variants;
};

/// The plan of a trial that leaves the worker no choice. Such a worker need not
/// wake its judge to tell it.
std::optional<Plan> foreseePlan(const Trial &trial);

struct Reply {
  enum Kind {
    Planned,
    Provisional,
    Judged,
    // Each of these ends a trial.
    Finished,
    Failed,
    /// A pass crashed, and the worker lives on. The watchdog tells the rest.
    Crashed
  };
  Kind kind = Finished;
  Plan plan;
  /// A provisional outcome is the interpreter's, and stands if the JIT crashes.
  Outcome outcome;
  unsigned index = 0;
  std::string error;
};

/// Holds replies back until `flush`, since waking the judge is costly.
class ReplyQueue {
public:
  explicit ReplyQueue(Channel &channel) : channel(channel) {}

  void post(const Reply &reply);
  void flush();

private:
  Channel &channel;
  ByteWriter unsent;
};

/// Waits for a flush. Gives none if the worker is gone, or has garbled them.
std::vector<Reply> receiveReplies(Channel &channel);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_PROTOCOL_H
