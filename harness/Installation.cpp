#include "harness/Installation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;

std::string bufsmith::getInstalledPath(const Twine &part) {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&getInstalledPath), &library);
  SmallString<128> path(sys::path::parent_path(library.dli_fname));
  sys::path::append(path, "..", part);
  SmallString<128> resolved;
  return (sys::fs::real_path(path, resolved) ? path : resolved).str().str();
}
