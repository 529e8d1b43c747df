#include "harness/worker/Protocol.h"

#include "llvm/Support/xxhash.h"

using namespace bufsmith;
using namespace llvm;

static void mapRequest(auto &field, auto &self) {
  field("file", self.trial.program.file);
  field("first_line", self.trial.program.firstLine);
  field("inputs", self.trial.program.inputs);
  field("leaks_allowed", self.trial.program.leaksAllowed);
  field("entry", self.trial.entry);
  field("variants", self.trial.variants);
  field("engine", self.trial.engine);
  field("impatient", self.trial.impatient);
  field("require_defined", self.trial.requireDefined);
  field("require_defined_result", self.trial.requireDefinedResult);
  field("poison_freed_memory", self.trial.poisonFreedMemory);
  field("trace_rewrites", self.trial.traceRewrites);
  field("max_source_steps", self.trial.maxSourceSteps);
  field("keep_ir", self.trial.keepIr);
  field("collect_feedback", self.trial.collectFeedback);
  field("settled", self.settled);
}

std::string Request::encode() const {
  ByteWriter out;
  mapRequest(out, *this);
  out.write(trial.program.ir);
  out.write(encodedProgram);
  return std::move(out.bytes);
}

Request Request::decode(StringRef bytes) {
  ByteReader in(bytes);
  Request request;
  mapRequest(in, request);
  // Neither need be text.
  request.trial.program.ir = in.read<StringRef>();
  request.encodedProgram = in.read<StringRef>();
  return request;
}

std::optional<Plan> bufsmith::foreseePlan(const Trial &trial) {
  if (trial.entry.empty() || trial.variants.empty())
    return std::nullopt;
  return Plan{{trial.entry}, trial.variants};
}

static void mapReply(auto &field, auto &self) {
  field("kind", self.kind);
  field("entries", self.plan.entries);
  field("variants", self.plan.variants);
  field("outcome", self.outcome);
  field("index", self.index);
  field("error", self.error);
}

void ReplyQueue::post(const Reply &reply) { mapReply(unsent, reply); }

void ReplyQueue::flush() {
  if (unsent.bytes.empty())
    return;
  unsent.write(xxh3_64bits(unsent.bytes));
  channel.sendBytes(unsent.bytes);
  unsent.bytes.clear();
}

std::vector<Reply> bufsmith::receiveReplies(Channel &channel) {
  std::string message = channel.receiveBytes().value_or("");
  if (message.size() <= sizeof(uint64_t))
    return {};
  // A pass that writes to freed memory can hit the replies that wait.
  StringRef bytes = StringRef(message).drop_back(sizeof(uint64_t));
  if (ByteReader(StringRef(message).substr(bytes.size())).read<uint64_t>() !=
      xxh3_64bits(bytes))
    return {};
  std::vector<Reply> replies;
  for (ByteReader in(bytes); !in.isAtEnd();)
    mapReply(in, replies.emplace_back());
  return replies;
}
