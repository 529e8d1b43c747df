// Fills in `templates/driver.c`. The right values come from interpreting the
// source, and the signature from the IR after the guilty pass.

#include "reports/reproducer/Driver.h"

#include "harness/Program.h"
#include "harness/worker/Assess.h"
#include "harness/worker/Truth.h"
#include "mlir/IR/TypeUtilities.h"
#include "reports/Text.h"
#include "reports/reproducer/Glue.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace bufsmith;
using namespace mlir;
using llvm::formatv;

static constexpr llvm::StringLiteral driverTemplate =
#include "embedded/driver.c.inc"
    ;

/// Whether the driver sees `type` as a memref.
static bool isBuffer(Type type) {
  return isa<RankedTensorType, MemRefType, VectorType>(type);
}

/// The C type of a scalar, or of a buffer's elements; empty if C has none.
static std::string getCType(Type type) {
  if (isBuffer(type))
    type = getElementTypeOrSelf(type);
  if (type.isIntOrIndex() && getBitWidth(type) <= 64)
    return formatv("{0}_BitInt({1})",
                   type.isUnsignedInteger() || type.isInteger(1) ? "unsigned "
                                                                 : "",
                   getBitWidth(type));
  return llvm::TypeSwitch<Type, std::string>(type)
      .Case([](Float16Type) { return "_Float16"; })
      .Case([](BFloat16Type) { return "__bf16"; })
      .Case([](Float32Type) { return "float"; })
      .Case([](Float64Type) { return "double"; })
      .Default(std::string());
}

static std::string formatReal(double value) {
  if (std::isnan(value))
    return "NAN";
  if (std::isinf(value))
    return value < 0 ? "-INFINITY" : "INFINITY";
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.17g", value);
  return text == "-0" ? "-0.0" : text;
}

static std::string formatElement(const Element &element, Type type) {
  if (!element.defined)
    return "{0, INFINITY}";
  if (isa<FloatType>(type))
    return "{" + formatReal(toDouble(element, type)) + ", " +
           formatReal(element.tolerance) + "}";
  // The least 64-bit integer has no literal.
  return "{" + toString(element, type) +
         (element.bits.getSignificantBits() >= 64 ? ".0L}" : "}");
}

namespace {
/// Arguments are `argN`, and results `out.rN`.
class DriverWriter {
public:
  DriverWriter(func::FuncOp source, func::FuncOp compiled,
               const Boundary &boundary, const ExpectedRun &run)
      : source(source), compiled(compiled), boundary(boundary), run(run),
        call(boundary.makeCall(run)) {}

  FailureOr<std::string> write();

private:
  void declare(const Twine &name, const Datum &datum);
  LogicalResult writeArguments();
  void writeCall();
  std::string getResultCheck(const Boundary::Routing &routing);
  void writeChecks();
  void writeOwnership();

  func::FuncOp source, compiled;
  const Boundary &boundary;
  const ExpectedRun &run;
  Call call;
  std::string declarationText, bodyText;
  llvm::raw_string_ostream declarations{declarationText}, body{bodyText};
};
} // namespace

/// A C expression that is true when `value` is not as the `Data` named `right`.
static std::string differs(const Twine &name, Type type, const Twine &value,
                           const Twine &right) {
  if (isBuffer(type))
    return formatv("DIFFERS(\"{0}\", {1}, {2}, {3})", name, getCType(type),
                   value, right);
  return formatv("elementDiffers(\"{0}\", 0, {1}, {2})", name, value, right);
}

void DriverWriter::declare(const Twine &name, const Datum &datum) {
  declarations << "static Data " << name << " = {" << datum.shape.size()
               << ", (long[]){";
  llvm::interleaveComma(datum.shape, declarations);
  declarations << "}, " << datum.elements.size() << ", (Element[]){";
  llvm::interleaveComma(datum.elements, declarations, [&](const Element &e) {
    declarations << formatElement(e, datum.elementType);
  });
  declarations << "}};\n";
}

LogicalResult DriverWriter::writeArguments() {
  for (auto [i, type, argument] :
       llvm::enumerate(compiled.getArgumentTypes(), call.arguments)) {
    const Datum &datum = argument.value;
    std::string cType = getCType(type);
    bool isOutParam = i >= source.getNumArguments();
    if (!isOutParam)
      declare("input" + Twine(i), datum);
    if (!isBuffer(type)) {
      body << formatv("  {0} arg{1} = AS({0}, input{1}.elements[0].value);\n",
                      cType, i);
      continue;
    }
    auto memref = dyn_cast<MemRefType>(type);
    FailureOr<Placement> placement =
        place(memref ? memref : MemRefType::get(datum.shape, datum.elementType),
              datum.shape, call.scatter);
    if (failed(placement))
      return failure();
    body << "  long arg" << i << "[] = {0, 0, " << placement->offset;
    for (ArrayRef<int64_t> numbers : {datum.shape, placement->strides})
      for (int64_t number : numbers)
        body << ", " << number;
    body << formatv("};\n  allocate(arg{0}, {1} * sizeof({2}));\n", i,
                    placement->allocationSize, cType);
    if (!isOutParam)
      body << formatv("  STORE({0}, arg{1}, input{1});\n", cType, i);
  }
  return success();
}

/// MLIR's C interface returns one scalar as C does, and all else in a struct.
void DriverWriter::writeCall() {
  ArrayRef<Type> results = compiled.getResultTypes();
  body << "  struct {";
  for (auto [i, type] : llvm::enumerate(results)) {
    if (isBuffer(type))
      body << formatv(" long r{0}[{1}];", i,
                      3 + 2 * cast<ShapedType>(type).getRank());
    else
      body << formatv(" {0} r{1};", getCType(type), i);
  }
  body << " } out;\n";

  std::string callee = ("_mlir_ciface_" + getDriverCallee(compiled)).str();
  bool returnsScalar = results.size() == 1 && !isBuffer(results.front());
  SmallVector<std::string> types, arguments;
  if (!results.empty() && !returnsScalar) {
    types.push_back("void *");
    arguments.push_back("&out");
  }
  for (auto [i, type] : llvm::enumerate(compiled.getArgumentTypes())) {
    types.push_back(isBuffer(type) ? "Memref" : getCType(type));
    arguments.push_back("arg" + std::to_string(i));
  }
  declarations << formatv("{0} {1}({2});\n",
                          returnsScalar ? getCType(results.front()) : "void",
                          callee, llvm::join(types, ", "));
  body << formatv("  {0}{1}({2});\n", returnsScalar ? "out.r0 = " : "", callee,
                  llvm::join(arguments, ", "));
}

/// A C expression that is true when the results, so routed, are wrong.
std::string DriverWriter::getResultCheck(const Boundary::Routing &routing) {
  SmallVector<std::string> checks;
  unsigned nextResult = 0, nextArgument = source.getNumArguments();
  for (auto [i, route, type, right] : llvm::enumerate(
           routing, source.getResultTypes(), run.observation.results)) {
    auto check = [&](const Twine &value) {
      return differs("result " + Twine(i), type, value, "result" + Twine(i));
    };
    if (route != Boundary::Route::Dropped) {
      checks.push_back(route == Boundary::Route::Returned
                           ? check("out.r" + Twine(nextResult++))
                           : check("arg" + Twine(nextArgument++)));
      continue;
    }
    std::string noArgumentHoldsIt = "(true";
    for (auto [j, argument] : llvm::enumerate(call.arguments))
      if (isBuffer(compiled.getArgumentTypes()[j]) &&
          argument.value.shape == right.shape &&
          argument.value.elementType == right.elementType)
        noArgumentHoldsIt += " && " + check("arg" + Twine(j));
    checks.push_back(noArgumentHoldsIt + ")");
  }
  return checks.empty() ? "false" : llvm::join(checks, " |\n      ");
}

void DriverWriter::writeChecks() {
  for (auto [i, result] : llvm::enumerate(run.observation.results))
    declare("result" + Twine(i), result);
  body << "  bool wrong =";
  llvm::interleave(
      boundary.getRoutings(), body,
      [&](const Boundary::Routing &routing) {
        body << " (\n      " << getResultCheck(routing) << ")";
      },
      " &&");
  body << ";\n  require(!wrong, \"the results differ\");\n";

  for (auto [i, type] : llvm::enumerate(source.getArgumentTypes())) {
    bool isShared = isa<MemRefType>(type);
    if (!isShared && !call.arguments[i].readOnly)
      continue;
    if (isShared)
      declare("output" + Twine(i), run.observation.arguments[i]);
    body << formatv("  require(!{0}, \"{1}\");\n",
                    differs("argument " + Twine(i), type, "arg" + Twine(i),
                            (isShared ? "output" : "input") + Twine(i)),
                    isShared ? "an argument ends with the wrong contents"
                             : "a read-only argument was written");
  }
}

void DriverWriter::writeOwnership() {
  ArrayRef<Type> results = compiled.getResultTypes();
  size_t nextFlag =
      results.size() - llvm::count_if(results, llvm::IsaPred<MemRefType>);
  for (auto [i, type] : llvm::enumerate(results)) {
    if (!isBuffer(type))
      continue;
    bool promised =
        call.ownership != ResultOwnership::Any && isa<MemRefType>(type);
    if (promised && call.ownership == ResultOwnership::Flagged)
      body << "  if (out.r" << nextFlag++ << ")\n  ";
    body << formatv("  takeResult(out.r{0}, {1});\n", i, promised);
  }
}

FailureOr<std::string> DriverWriter::write() {
  if (failed(writeArguments()))
    return failure();
  writeCall();
  writeChecks();
  writeOwnership();
  unsigned bufferCount = compiled.getNumArguments() + compiled.getNumResults();
  return renderTemplate(
      driverTemplate,
      llvm::json::Object{{"bufferCount", std::to_string(bufferCount)},
                         {"declarations", declarationText},
                         {"body", StringRef(bodyText).rtrim()}},
      Escaping::None);
}

llvm::Expected<Driver> bufsmith::makeDriver(const Diagnosis &diagnosis,
                                            MLIRContext &context) {
  using llvm::createStringError;
  using llvm::errorToBool;
  OwnedModule before, after;
  PassSteps steps;
  if (errorToBool(parseProgram(diagnosis.reduced, context).moveInto(before)) ||
      errorToBool(
          parseProgram({.ir = diagnosis.irAfter}, context).moveInto(after)) ||
      errorToBool(expandPipeline(diagnosis.reduced.pipeline).moveInto(steps)))
    return createStringError("upstream MLIR cannot read the case, so MLIR_OPT "
                             "must name a tool that can");
  auto source = before->lookupSymbol<func::FuncOp>("main");
  auto compiled = after->lookupSymbol<func::FuncOp>("main");
  if (!source || !compiled)
    return createStringError("the case has no entry to call");

  FailureOr<Boundary> boundary = inferBoundary(source, compiled, steps);
  auto lacksCType = [](Type type) { return getCType(type).empty(); };
  if (failed(boundary) || any_of(compiled.getArgumentTypes(), lacksCType) ||
      any_of(compiled.getResultTypes(), lacksCType))
    return createStringError("C cannot call an entry of this signature");

  Input input;
  const std::vector<std::string> &inputs = diagnosis.reduced.inputs;
  if (errorToBool(
          parseInput(inputs.empty() ? diagnosis.outcome.input : inputs.front(),
                     source)
              .moveInto(input)))
    return createStringError("the case has no arguments to run on");
  Truth truth = interpretSource(*before, "main", input);
  if (truth.runs.empty())
    return createStringError("bufsmith's interpreter cannot run the case, so "
                             "the right values are unknown");
  const ExpectedRun &run = truth.runs.front();
  if (StringRef(diagnosis.outcome.detail).contains("printed value"))
    return createStringError("the fault is in what the program prints");

  FailureOr<std::string> text =
      DriverWriter(source, compiled, *boundary, run).write();
  if (failed(text))
    return createStringError("an argument's layout cannot be set up");
  return Driver{*text, makeGlue(compiled), !diagnosis.reduced.leaksAllowed};
}
