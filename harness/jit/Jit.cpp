// Compiles a module, and holds the conversation with the executor.

#include "harness/jit/Jit.h"

#include "harness/jit/Channel.h"
#include "harness/jit/CodeGenerator.h"
#include "harness/jit/Lowering.h"
#include "harness/jit/Marshal.h"

#include <unistd.h>

using namespace mlir;
using namespace bufsmith;
using namespace bufsmith::jit;

/// A server is replaced after so many programs, which bounds whatever they
/// leave behind in it.
constexpr unsigned programsPerServer = 1000;

struct Jit::Impl {
  Impl(MLIRContext &context, Executor &executor, StringRef extraLowering)
      : executor(executor), lowering(context, extraLowering),
        codeGenerator(context) {}
  ~Impl() { hangUp(); }

  void hangUp() {
    if (channel >= 0)
      close(channel);
    channel = -1;
    programsServed = 0;
  }

  llvm::Expected<std::vector<Observation>>
  execute(wire::Program &program, const Linkage &linkage, ArrayRef<Call> calls);

  Executor &executor;
  Lowering lowering;
  CodeGenerator codeGenerator;
  int channel = -1;
  unsigned programsServed = 0;
};

llvm::Expected<std::vector<Observation>>
Jit::Impl::execute(wire::Program &program, const Linkage &linkage,
                   ArrayRef<Call> calls) {
  std::string linkError;
  if (!wire::sendMessage(channel, program) ||
      !wire::receiveMessage(channel, linkError))
    linkError = "the executor ended without an answer";
  if (!linkError.empty()) {
    hangUp();
    return llvm::createStringError("the program does not load: " + linkError);
  }

  std::vector<Observation> observations;
  for (const Call &call : calls) {
    wire::Trap trap;
    wire::Report report;
    if (wire::receiveBytes(channel, &trap, sizeof trap) &&
        trap.kind == wire::Trap::None && wire::receiveMessage(channel, report))
      observations.push_back(decodeReport(report, call, linkage));
    else
      observations.push_back({explainTrap(trap, linkage)});
    if (observations.back().fault) {
      hangUp();
      return observations;
    }
  }
  if (++programsServed == programsPerServer)
    hangUp();
  return observations;
}

Jit::Jit(MLIRContext &context, Executor &executor, StringRef extraLowering)
    : impl(std::make_unique<Impl>(context, executor, extraLowering)) {}

Jit::~Jit() = default;

llvm::Expected<std::vector<Observation>>
Jit::run(ModuleOp module, StringRef entry, ArrayRef<Call> calls) {
  // LLVM expands arithmetic on wide integers in time quadratic in the width.
  constexpr unsigned maxWidth = 1024;
  if (module
          .walk([](Operation *op) {
            return llvm::any_of(op->getResultTypes(),
                                [](Type type) {
                                  return type.isInteger() &&
                                         type.getIntOrFloatBitWidth() >
                                             maxWidth;
                                })
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted())
    return llvm::createStringError("the JIT takes no integer of more than " +
                                   Twine(maxWidth) + " bits");

  // The server starts while we compile.
  if (impl->channel < 0)
    if (llvm::Error error =
            impl->executor.openChannel().moveInto(impl->channel))
      return error;

  std::string firstError;
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &error) {
    if (error.getSeverity() == DiagnosticSeverity::Error && firstError.empty())
      firstError = error.str();
  });
  FailureOr<Linkage> linkage = impl->lowering.run(module, entry);
  FailureOr<MachineCode> code;
  if (succeeded(linkage))
    code = impl->codeGenerator.run(module, entry);
  if (failed(code))
    return llvm::createStringError(
        firstError.empty() ? "the lowering to LLVM failed" : firstError);

  wire::Program program{std::move(code->object), std::move(linkage->globals)};
  for (const Call &call : calls)
    if (llvm::Error error =
            encodeCall(call, linkage->signature, code->frameWords)
                .moveInto(program.runs.emplace_back()))
      return error;
  if (calls.empty())
    return std::vector<Observation>();
  for (Type type : linkage->signature.getResults())
    program.results.push_back(getLayout(type));
  return impl->execute(program, *linkage, calls);
}
