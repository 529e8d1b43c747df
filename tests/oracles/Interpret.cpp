// The fixture of the interpreter's tests.

#include "tests/oracles/Interpret.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Parser/Parser.h"
#include "oracles/Dialects.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace bufsmith;

MLIRContext &InterpreterTest::getContext() {
  static const std::unique_ptr<MLIRContext> context = [] {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    std::unique_ptr<MLIRContext> context = createContext(registry);
    context->allowUnregisteredDialects();
    return context;
  }();
  return *context;
}

func::FuncOp InterpreterTest::parse(StringRef text) {
  module = parseSourceString<ModuleOp>(text, &getContext(), "test.mlir");
  if (!module)
    llvm::reportFatalUsageError("invalid test program:\n" + text);
  return module->lookupSymbol<func::FuncOp>("main");
}

Datum InterpreterTest::datum(StringRef attribute, StringRef type) {
  return llvm::cantFail(
      Datum::fromAttribute(parseAttribute(attribute, &getContext()),
                           parseType(type, &getContext())));
}

Observation InterpreterTest::observe(StringRef text, const Call &call,
                                     const InterpreterOptions &options) {
  return Interpreter(parse(text)).run(call, options);
}

std::string InterpreterTest::run(StringRef text, const Call &call) {
  Observation seen = observe(text, call);
  if (const std::optional<Fault> &fault = seen.fault ? seen.fault : seen.leak)
    return toString(fault->verdict).str();
  SmallVector<std::string> values;
  for (const Datum &value : llvm::concat<Datum>(seen.printed, seen.results))
    values.push_back(value.str());
  return llvm::join(values, " ");
}

std::string InterpreterTest::runBody(StringRef body, StringRef declarations) {
  std::string printers, text = R"(func.func @main() {
    %true = arith.constant true
    %false = arith.constant false
    %t = arith.constant dense<[10, 11, 12, 13]> : tensor<4xi32>
  )";
  for (int i : llvm::seq(5))
    text += llvm::formatv("%c{0} = arith.constant {0} : index\n"
                          "%k{0} = arith.constant {0} : i32\n",
                          i);
  for (StringRef rawLine : llvm::split(body, '\n')) {
    StringRef line = rawLine.trim();
    if (!line.consume_front("show ")) {
      text += (line + "\n").str();
      continue;
    }
    auto [value, type] = line.split(" : ");
    size_t number = printers.size();
    printers +=
        llvm::formatv("func.func private @printMemref{0}({1})\n", number, type);
    text += llvm::formatv("func.call @printMemref{0}({1}) : ({2}) -> ()\n",
                          number, value, type);
  }
  return run((declarations + "\n" + printers + text + "return\n}").str());
}

std::string InterpreterTest::with(StringRef text, StringRef filling) {
  return llvm::join(llvm::split(text, '$'), filling);
}
