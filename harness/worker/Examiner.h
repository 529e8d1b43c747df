// The worker's side of a trial: reads the program, and has each entry judged.

#ifndef BUFSMITH_HARNESS_WORKER_EXAMINER_H
#define BUFSMITH_HARNESS_WORKER_EXAMINER_H

#include "harness/jit/Jit.h"
#include "harness/process/ChildProcess.h"
#include "harness/process/Watchdog.h"
#include "harness/worker/Protocol.h"

namespace bufsmith {

class OptSession;

/// Answers the requests on `channel` until it closes. `executor` is null when
/// the options rule out the JIT.
void serveTrials(Channel &channel, mlir::MLIRContext &context,
                 const JudgeOptions &options, Executor *executor,
                 Watchdog &watchdog, OptSession &tool);

/// Has `tool` compile ahead for the workers that start from now on. It reads
/// the programs in this process, and leaves out any that it cannot.
llvm::Error prefetchTrials(llvm::ArrayRef<Trial> trials,
                           mlir::MLIRContext &context,
                           const JudgeOptions &options, OptSession &tool);

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_WORKER_EXAMINER_H
