#include "harness/worker/Protocol.h"

#include "harness/JsonFields.h"

using namespace bufsmith;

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
BUFSMITH_DEFINE_JSON(Request, mapRequest)

static void mapReply(auto &field, auto &self) {
  field("kind", self.kind);
  field("entries", self.plan.entries);
  field("variants", self.plan.variants);
  field("outcome", self.outcome);
  field("index", self.index);
  field("error", self.error);
}
BUFSMITH_DEFINE_JSON(Reply, mapReply)
