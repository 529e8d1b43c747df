// What became of one entry under one pipeline.

#ifndef BUFSMITH_HARNESS_OUTCOME_H
#define BUFSMITH_HARNESS_OUTCOME_H

#include "oracles/Execution.h"
#include "llvm/Support/JSON.h"

namespace bufsmith {

struct Variant {
  /// What goes inside `builtin.module(...)`; it may be empty.
  std::string pipeline;
  bool leaksAllowed = false;

  static void mapFields(auto &field, auto &self) {
    field("pipeline", self.pipeline);
    field("leaks_allowed", self.leaksAllowed);
  }
};

struct Outcome {
  std::string function;
  Variant variant;
  Verdict verdict = Verdict::Unsupported;
  /// The pass that crashed, hung, refused or gave invalid IR. For a fault at
  /// run time it is empty until `blamePass` fills it in.
  std::string pass;
  std::string detail;

  /// The guilty pattern and its op, if `Trial::traceRewrites` finds one.
  std::string rewrite;

  /// For a fault at run time: the run's arguments, as on an `INPUT` line.
  std::string input;
  /// For a wrong result: the value that differs, in full.
  std::string expected, actual;
  /// For a crash or hang: the named frames of the stack, innermost first.
  std::vector<std::string> frames;
  /// Equal for crashes at one place, within the run of one command.
  uint64_t crashSite = 0;
  /// The op that faulted or failed to verify, and the source lines of the ops
  /// involved.
  std::string faultingOp;
  std::vector<unsigned> lines;

  /// How the JIT failed on a program that the interpreter runs well. That is a
  /// fault of the lowering to LLVM or of bufsmith, never of bufferization.
  std::string loweringFault;
  /// Which opinions were not to be had, and why.
  std::string note;

  /// The source program ran well on every input.
  bool sourceDefined = false;
  /// Which engines executed and compared the program. Both are false where an
  /// earlier variant gave the same program.
  bool interpreted = false;
  bool jitted = false;
  /// Summed over the inputs, but for the peak; from the interpreter.
  MemoryUse memory;
  /// What the pipeline produced, if `Trial::keepIr` asks for it.
  std::string ir;
  /// For each line of `ir`, the source line that it came from.
  std::vector<unsigned> irOrigins;
  /// What the passes did, as hashes, if `Trial::collectFeedback` asks for it.
  std::vector<unsigned> feedback;

  static void mapFields(auto &field, auto &self) {
    field("function", self.function);
    Variant::mapFields(field, self.variant);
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
};

llvm::json::Value toJSON(const Variant &variant);
bool fromJSON(const llvm::json::Value &json, Variant &variant,
              llvm::json::Path path);
llvm::json::Value toJSON(const Outcome &outcome);
bool fromJSON(const llvm::json::Value &json, Outcome &outcome,
              llvm::json::Path path);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_OUTCOME_H
