// Reads, writes, moves and lists files.

#include "reports/Files.h"

#include "reports/Text.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

Error bufsmith::checkFileOperation(std::error_code code, StringRef action,
                                   const Twine &path) {
  if (!code)
    return Error::success();
  return createStringError(code, "cannot " + action + " " +
                                     makeOneLine(path.str()) + ": " +
                                     code.message());
}

Expected<std::string> bufsmith::readFile(const Twine &path) {
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return checkFileOperation(buffer.getError(), "read", path);
  return (*buffer)->getBuffer().str();
}

// `llvm::writeToOutput` would take over SIGINT and SIGTERM, and it aborts on a
// full disk.
Error bufsmith::writeFile(const Twine &path, StringRef contents,
                          bool executable) {
  int file = -1;
  if (std::error_code code =
          fs::openFileForWrite(path, file, fs::CD_CreateAlways, fs::OF_None,
                               executable ? 0777 : 0666))
    return checkFileOperation(code, "write", path);
  raw_fd_ostream os(file, /*shouldClose=*/true, /*unbuffered=*/true);
  os << contents;
  // A pipe or terminal cannot be synchronized.
  std::error_code code;
  if (fsync(file) != 0 && errno != EINVAL)
    code = errnoAsErrorCode();
  os.close();
  if (os.has_error())
    code = os.error();
  os.clear_error();
  return checkFileOperation(code, "write", path);
}

Error bufsmith::createFolder(const Twine &path) {
  return checkFileOperation(
      fs::create_directories(path, /*IgnoreExisting=*/true, fs::all_all),
      "create", path);
}

Error bufsmith::moveFile(const Twine &from, const Twine &to) {
  return checkFileOperation(fs::rename(from, to), "write", to);
}

Expected<std::vector<std::string>> bufsmith::listFolder(const Twine &path) {
  std::vector<std::string> names;
  std::error_code code;
  for (fs::directory_iterator entry(path, code), end; !code && entry != end;
       entry.increment(code))
    names.push_back(sys::path::filename(entry->path()).str());
  if (code && code != std::errc::no_such_file_or_directory)
    return checkFileOperation(code, "read", path);
  sort(names);
  return names;
}
