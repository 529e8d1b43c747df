// Runs programs given as text on the JIT.

#ifndef BUFSMITH_TESTS_HARNESS_JITFIXTURE_H
#define BUFSMITH_TESTS_HARNESS_JITFIXTURE_H

#include "harness/jit/Jit.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Parser/Parser.h"
#include "oracles/Dialects.h"

#include <gmock/gmock.h>

namespace bufsmith {

class JitFixture : public testing::Test {
protected:
  static std::unique_ptr<mlir::MLIRContext> makeContext() {
    mlir::DialectRegistry registry;
    registerUpstreamDialects(registry);
    return createContext(registry);
  }

  /// A call whose arguments are these attributes.
  Call with(llvm::ArrayRef<llvm::StringRef> attributes,
            ResultOwnership ownership = ResultOwnership::Any) {
    Call call{.ownership = ownership};
    for (llvm::StringRef text : attributes) {
      auto value =
          llvm::cast<mlir::TypedAttr>(mlir::parseAttribute(text, &*context));
      call.arguments.push_back(
          {llvm::cantFail(Datum::fromAttribute(value, value.getType()))});
    }
    return call;
  }

  llvm::Expected<std::vector<Observation>> tryRun(llvm::StringRef text,
                                                  llvm::ArrayRef<Call> calls) {
    auto module =
        mlir::parseSourceString<mlir::ModuleOp>(text, &*context, "case.mlir");
    if (!module)
      return llvm::createStringError("the test's program does not parse");
    return jit.run(*module, "main", calls);
  }

  Observation run(llvm::StringRef text, const Call &call = {}) {
    auto observations = tryRun(text, call);
    if (observations)
      return observations->front();
    return {Fault{Verdict::Unsupported, toString(observations.takeError())}};
  }

  static std::string show(llvm::ArrayRef<Datum> data) {
    return llvm::join(llvm::map_range(data, std::mem_fn(&Datum::str)), "; ");
  }

  /// The results, or else the verdict and detail of the fault or leak.
  static std::string show(const Observation &observation) {
    if (const auto &fault =
            observation.fault ? observation.fault : observation.leak)
      return toString(fault->verdict).str() + ": " + fault->detail;
    return show(observation.results);
  }

  std::unique_ptr<mlir::MLIRContext> context = makeContext();
  std::unique_ptr<Executor> executor = llvm::cantFail(Executor::start());
  Jit jit{*context, *executor};
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_HARNESS_JITFIXTURE_H
