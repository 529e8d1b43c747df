// What both engines take and give. An engine runs a function as it stands and
// knows nothing of the program that it was compiled from.

#ifndef BUFSMITH_ORACLES_EXECUTION_H
#define BUFSMITH_ORACLES_EXECUTION_H

#include "oracles/Datum.h"
#include "oracles/Verdict.h"

#include <map>

namespace bufsmith {

/// What the function-boundary ABI says about the memref results of an entry.
/// Results may always be views and alias each other: each distinct allocation
/// is freed once.
enum class ResultOwnership {
  /// A result may be an argument, a view of one, or a global. The caller frees
  /// those that the program allocated on the heap.
  Any,
  /// The caller frees them all. One that shares an allocation with an argument,
  /// or that is not on the heap, is an `abi-violation`.
  Caller,
  /// As `Caller` where the result's flag is true; otherwise the caller leaves
  /// it alone. The flags are trailing `i1` results, one for each memref result,
  /// and the engine leaves them out of `Observation::results`.
  Flagged,
};

struct Argument {
  /// Undefined elements stand for uninitialised memory, as in an out-param.
  Datum value;
  /// Changing the argument's buffer is a `write-to-readonly`.
  bool readOnly = false;
};

/// One run of an entry. Each run starts with fresh globals and a fresh heap,
/// and gives every buffer argument an allocation of its own; freeing one is an
/// `abi-violation`.
struct Call {
  std::vector<Argument> arguments;
  ResultOwnership ownership = ResultOwnership::Any;
  /// Passed to `place` for the memref arguments.
  bool scatter = false;
  /// Bufferization has run, so `to_buffer` gives the very buffer of a tensor
  /// that has one. Before that, it behaves as a copy.
  bool bufferized = false;
  /// It is the source program, which must keep the promises that it makes to
  /// the passes. A pass may drop the attributes that state them.
  bool isSource = false;
};

/// Why a run went wrong.
struct Fault {
  /// A run-time finding, `Undefined` (a branch or index on undefined data, a
  /// false cast, a race, division by zero, a failed assertion), or
  /// `Unsupported` (an unknown op, a limit).
  Verdict verdict = Verdict::Unsupported;
  /// One sentence. For a heap fault it names the ops that allocated, freed and
  /// faulted, with their source locations, as far as the engine knows them.
  std::string detail;
  /// Those ops, where known. They belong to the module that ran.
  mlir::Operation *faultingOp = nullptr;
  mlir::Operation *allocatingOp = nullptr;
  mlir::Operation *freeingOp = nullptr;
  /// The run was cut off by the limit on steps, time or call depth.
  bool exhausted = false;
};

struct MemoryUse {
  uint64_t allocations = 0;
  uint64_t bytesCopied = 0;
  uint64_t peakBytes = 0;
};

struct Observation {
  /// Set when the run did not end well; the values below are then meaningless.
  std::optional<Fault> fault;
  /// Set when the run ended but left heap buffers that no global holds.
  std::optional<Fault> leak;
  std::vector<Datum> results;
  /// Each argument as the run left it.
  std::vector<Datum> arguments;
  /// The operands of `vector.print` and of the runner utilities' print calls.
  std::vector<Datum> printed;
  /// The public globals that the run touched, by name; from the interpreter.
  std::map<std::string, Datum> globals;
  MemoryUse memory;
  /// The work that the interpreter counted against its limit.
  uint64_t steps = 0;
};

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_EXECUTION_H
