#include "harness/Outcome.h"

#include "harness/JsonFields.h"

using namespace bufsmith;

static void mapVariant(auto &field, auto &self) {
  field("pipeline", self.pipeline);
  field("leaks_allowed", self.leaksAllowed);
}
BUFSMITH_DEFINE_JSON(Variant, mapVariant)

static void mapOutcome(auto &field, auto &self) {
  field("function", self.function);
  mapVariant(field, self.variant);
  field("verdict", self.verdict);
  field("pass", self.pass);
  field("detail", self.detail);
  field("rewrite", self.rewrite);
  field("input", self.input);
  field("expected", self.expected);
  field("actual", self.actual);
  field("frames", self.frames);
  field("faulting_op", self.faultingOp);
  field("lines", self.lines);
  field("lowering_fault", self.loweringFault);
  field("note", self.note);
  field("source_defined", self.sourceDefined);
  field("interpreted", self.interpreted);
  field("jitted", self.jitted);
  field("allocations", self.memory.allocations);
  field("bytes_copied", self.memory.bytesCopied);
  field("peak_bytes", self.memory.peakBytes);
  field("ir", self.ir);
  field("ir_origins", self.irOrigins);
  field("feedback", self.feedback);
}
BUFSMITH_DEFINE_JSON(Outcome, mapOutcome)
