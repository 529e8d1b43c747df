// File operations whose every failure is an error that names the file.

#ifndef BUFSMITH_REPORTS_FILES_H
#define BUFSMITH_REPORTS_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

#include <string>
#include <vector>

namespace bufsmith {

/// Success, unless `code` says that `action` failed on `path`.
llvm::Error checkFileOperation(std::error_code code, llvm::StringRef action,
                               const llvm::Twine &path);

llvm::Expected<std::string> readFile(const llvm::Twine &path);

/// Writes through to the disk, but not atomically.
llvm::Error writeFile(const llvm::Twine &path, llvm::StringRef contents,
                      bool executable = false);

llvm::Error createFolder(const llvm::Twine &path);
llvm::Error moveFile(const llvm::Twine &from, const llvm::Twine &to);

/// The names in the folder `path`, sorted; none if it does not exist.
llvm::Expected<std::vector<std::string>> listFolder(const llvm::Twine &path);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_FILES_H
