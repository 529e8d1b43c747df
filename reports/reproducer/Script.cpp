// Fills in `templates/reproduce.sh`. Text from the case reaches the script only
// as a quoted word or a quoted here-document.

#include "reports/reproducer/Script.h"

#include "oracles/Dialects.h"
#include "oracles/Reference.h"
#include "reports/Text.h"
#include "reports/reproducer/Driver.h"

using namespace bufsmith;
using namespace llvm;

static constexpr StringLiteral scriptTemplate =
#include "embedded/reproduce.sh.inc"
    ;
static constexpr StringLiteral llvmToolsDir =
#include "embedded/LLVMToolsDir.inc"
    ;

/// The options that load the finding's plugins, each after a space.
static std::string getPluginOptions(const Finding &finding) {
  std::string options;
  for (const std::string &plugin : finding.dialectPlugins)
    options += " " + quoteForShell("--load-dialect-plugin=" + plugin);
  for (const std::string &plugin : finding.passPlugins)
    options += " " + quoteForShell("--load-pass-plugin=" + plugin);
  return options;
}

static std::string getPipelineOption(const Finding &finding) {
  return "--pass-pipeline=" +
         quoteForShell("builtin.module(" + finding.diagnosis.reduced.pipeline +
                       ")");
}

bool bufsmith::usesReference(const Finding &finding) {
  return StringRef(finding.diagnosis.reduced.pipeline).contains(referencePass);
}

std::string bufsmith::getOptCommand(const Finding &finding,
                                    StringRef caseFile) {
  std::string tool =
      finding.optTool.empty() ? "mlir-opt" : quoteForShell(finding.optTool);
  if (usesReference(finding))
    return "bufsmith check " + quoteForShell(caseFile) +
           getPluginOptions(finding);
  return tool + " " + quoteForShell(caseFile) + getPluginOptions(finding) +
         " " + getPipelineOption(finding);
}

/// A redirection that gives `text` as it is; nothing for empty text.
static std::string makeHereDocument(StringRef text) {
  if (text.empty())
    return "";
  std::string end = "END";
  while (text.contains(end))
    end += "_";
  return "<<'" + end + "'\n" + makePrintable(text.rtrim()) + "\n" + end;
}

mlir::MLIRContext &ReproducerWriter::getContext() {
  if (!context) {
    mlir::DialectRegistry registry;
    registerUpstreamDialects(registry);
    context = createContext(registry);
  }
  return *context;
}

Reproducer ReproducerWriter::write(const Finding &finding) {
  const Diagnosis &diagnosis = finding.diagnosis;
  Verdict verdict = diagnosis.outcome.verdict;
  bool atCompileTime = verdict == Verdict::InvalidIr ||
                       verdict == Verdict::CompilerCrash ||
                       verdict == Verdict::CompilerHang;
  bool failedInLinkedMlir = atCompileTime && finding.optTool.empty() &&
                            finding.passPlugins.empty() &&
                            finding.dialectPlugins.empty();
  Reproducer reproducer;
  Driver driver;
  if (usesReference(finding))
    reproducer.limit = "only bufsmith has the reference pass";
  else if (!atCompileTime) {
    if (Error error = makeDriver(diagnosis, getContext()).moveInto(driver))
      reproducer.limit = toString(std::move(error));
    else if (!diagnosis.visibleToStockTools)
      reproducer.limit = "bufsmith's interpreter sees it, but machine code "
                         "under AddressSanitizer did not";
  }
  reproducer.runsProgram = !driver.source.empty();
  reproducer.script = renderTemplate(
      scriptTemplate,
      json::Object{
          {"id", finding.id},
          {"verdict", toString(verdict)},
          {"reference", usesReference(finding)},
          {"toolsDir", quoteForShell(llvmToolsDir)},
          {"tool", finding.optTool.empty() ? "$llvm_bin/mlir-opt"
                                           : quoteForShell(finding.optTool)},
          {"plugins", getPluginOptions(finding)},
          {"pipeline", getPipelineOption(finding)},
          {"perturbations",
           atCompileTime ? "0 0 0 1 85 165 254 255 0" : "165 0"},
          {"faulty", atCompileTime ? "" : makeHereDocument(diagnosis.irAfter)},
          {"linkedVersion",
           failedInLinkedMlir ? quoteForShell(finding.mlirVersion) : ""},
          {"driver", makeHereDocument(driver.source)},
          {"glue", makeHereDocument(driver.glue)},
          {"detectLeaks", driver.checksLeaks ? 1 : 0},
          {"limit",
           reproducer.limit.empty() ? "" : quoteForShell(reproducer.limit)}},
      Escaping::None);
  return reproducer;
}
