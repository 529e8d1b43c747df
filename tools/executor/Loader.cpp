// The ORC session, and the list of library functions that machine code may use.

#include "tools/executor/Loader.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"

#include <dlfcn.h>

using namespace llvm;
using namespace llvm::orc;
using namespace bufsmith;
using namespace bufsmith::executor;

// What code generation calls for half floats and wide integers. These are in a
// static library, so only a reference from here brings them in.
#define BUFSMITH_BUILTINS(X)                                                   \
  X(__divti3)                                                                  \
  X(__modti3)                                                                  \
  X(__udivti3)                                                                 \
  X(__umodti3)                                                                 \
  X(__extendhfsf2)                                                             \
  X(__truncsfhf2)                                                              \
  X(__truncdfhf2)                                                              \
  X(__truncsfbf2)                                                              \
  X(__truncdfbf2)                                                              \
  X(__fixsfti)                                                                 \
  X(__fixdfti)                                                                 \
  X(__fixunssfti)                                                              \
  X(__fixunsdfti)                                                              \
  X(__floattisf)                                                               \
  X(__floattidf) X(__floatuntisf) X(__floatuntidf) X(__powisf2) X(__powidf2)
#define BUFSMITH_DECLARE(name) extern "C" void name();
BUFSMITH_BUILTINS(BUFSMITH_DECLARE)

static std::vector<Symbol> getLibrarySymbols() {
#define BUFSMITH_LIST(name) {#name, reinterpret_cast<void *>(name)},
  std::vector<Symbol> symbols = {BUFSMITH_BUILTINS(BUFSMITH_LIST)};
  auto add = [&](const Twine &name) {
    symbols.push_back({name.str(), dlsym(RTLD_DEFAULT, name.str().c_str())});
  };
  for (StringRef name : wire::mathFunctions) {
    add(name);
    add(name + "f");
  }
  // Unranked descriptors are returned on the heap.
  for (StringRef name : {"malloc", "free", "memcpy", "memset"})
    add(name);
  for (StringRef size : {"1", "2", "4", "8", "16", "N"}) {
    add("__asan_load" + size);
    add("__asan_store" + size);
  }
  for (StringRef name : {"memcpy", "memmove", "memset", "handle_no_return",
                         "alloca_poison", "allocas_unpoison", "set_shadow_00",
                         "set_shadow_f1", "set_shadow_f2", "set_shadow_f3"})
    add("__asan_" + name);
  return symbols;
}

struct Loader::Impl {
  ExecutionSession session{cantFail(SelfExecutorProcessControl::Create(
      nullptr, std::make_unique<InPlaceTaskDispatcher>()))};
  ObjectLinkingLayer linker{session};
  JITDylib &library = session.createBareJITDylib("program");
  ResourceTrackerSP loaded;
  /// Why linking failed; a look-up says only that it did.
  std::string linkError;
};

Loader::Loader() : impl(std::make_unique<Impl>()) {
  impl->session.setErrorReporter(
      [this](Error error) { impl->linkError = toString(std::move(error)); });
  SymbolMap symbols;
  for (const auto &list : {getRuntimeSymbols(), getLibrarySymbols()})
    for (const Symbol &symbol : list)
      if (symbol.address)
        symbols[impl->session.intern(symbol.name)] = {
            ExecutorAddr::fromPtr(symbol.address), JITSymbolFlags::Exported};
  cantFail(impl->library.define(absoluteSymbols(std::move(symbols))));
}

Loader::~Loader() { consumeError(impl->session.endSession()); }

Expected<Entry> Loader::load(StringRef object) {
  if (impl->loaded)
    if (Error error = impl->loaded->remove())
      return error;
  impl->loaded = impl->library.createResourceTracker();
  impl->linkError.clear();
  if (Error error = impl->linker.add(impl->loaded,
                                     MemoryBuffer::getMemBufferCopy(object)))
    return error;
  auto entry = impl->session.lookup({&impl->library}, wire::symbol::entry);
  if (entry)
    return entry->getAddress().toPtr<Entry>();
  std::string reason = toString(entry.takeError());
  return createStringError(impl->linkError.empty() ? reason : impl->linkError);
}
