// Translation, ASan's pass, a little clean-up, and code generation at -O0.

#include "harness/jit/CodeGenerator.h"

#include "harness/jit/Protocol.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;
using namespace bufsmith;
using namespace bufsmith::jit;

/// For the baseline processor, so that results do not depend on the machine.
static std::unique_ptr<TargetMachine> createTargetMachine() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Triple triple(sys::getProcessTriple());
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target)
    reportFatalUsageError(Twine(error));
  TargetOptions options;
  options.TrapUnreachable = true;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(triple, "", "", options, Reloc::PIC_,
                                  CodeModel::Small, CodeGenOptLevel::None));
}

struct CodeGenerator::Impl {
  Impl() {
    PassBuilder builder(machine.get());
    builder.registerModuleAnalyses(moduleAnalyses);
    builder.registerCGSCCAnalyses(sccAnalyses);
    builder.registerFunctionAnalyses(functionAnalyses);
    builder.registerLoopAnalyses(loopAnalyses);
    builder.crossRegisterProxies(loopAnalyses, functionAnalyses, sccAnalyses,
                                 moduleAnalyses);
    cleanUp.addPass(ADCEPass());
    cleanUp.addPass(EarlyCSEPass());
    machine->addPassesToEmitFile(emitter, objectStream, nullptr,
                                 CodeGenFileType::ObjectFile);
  }

  void instrument(Module &module);
  void simplify(Module &module);

  std::unique_ptr<TargetMachine> machine = createTargetMachine();
  LoopAnalysisManager loopAnalyses;
  FunctionAnalysisManager functionAnalyses;
  CGSCCAnalysisManager sccAnalyses;
  ModuleAnalysisManager moduleAnalyses;
  FunctionPassManager cleanUp;
  SmallString<0> object;
  raw_svector_ostream objectStream{object};
  legacy::PassManager emitter;
};

void CodeGenerator::Impl::instrument(Module &module) {
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr(Attribute::SanitizeAddress);
  // Calls compile faster than inline checks. Stack buffers and globals are the
  // runtime's, so they need no help from the pass.
  AddressSanitizerOptions options;
  options.InstrumentationWithCallsThreshold = 0;
  options.UseAfterReturn = AsanDetectStackUseAfterReturnMode::Never;
  options.InsertVersionCheck = false;
  AddressSanitizerPass(options, /*UseGlobalGC=*/false,
                       /*UseOdrIndicator=*/false, AsanDtorKind::None,
                       AsanCtorKind::None)
      .run(module, moduleAnalyses);
  functionAnalyses.clear();
  moduleAnalyses.clear();
}

/// Runs after instrumentation, so that it cannot remove a faulty access unseen.
void CodeGenerator::Impl::simplify(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (!function.isDeclaration())
      cleanUp.run(function, functionAnalyses);
    else if (function.use_empty())
      function.eraseFromParent();
  }
  functionAnalyses.clear();
}

CodeGenerator::CodeGenerator(mlir::MLIRContext &context)
    : impl(std::make_unique<Impl>()) {
  mlir::registerBuiltinDialectTranslation(context);
  mlir::registerLLVMDialectTranslation(context);
}

CodeGenerator::~CodeGenerator() = default;

mlir::FailureOr<MachineCode> CodeGenerator::run(mlir::ModuleOp source,
                                                StringRef entry) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  std::unique_ptr<Module> module = mlir::translateModuleToLLVMIR(
      source, context, "program", /*disableVerification=*/true);
  if (!module)
    return failure();
  module->setTargetTriple(impl->machine->getTargetTriple());
  module->setDataLayout(impl->machine->createDataLayout());

  // A function's name must not clash with one that code generation calls.
  Function *entryFunction = module->getFunction(entry);
  for (Function &function : *module) {
    if (!function.isDeclaration()) {
      function.setName("function");
      function.setLinkage(GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
    } else if (function.hasAddressTaken()) {
      return source.emitError("the JIT cannot call the external function @")
             << function.getName() << " indirectly";
    }
  }
  entryFunction->setName(wire::symbol::entry);
  entryFunction->setLinkage(GlobalValue::ExternalLinkage);

  impl->instrument(*module);
  MachineCode code;
  code.frameWords = passValuesInFrames(*module);
  impl->simplify(*module);
  impl->object.clear();
  impl->emitter.run(*module);
  code.object = impl->object.str();
  return code;
}
