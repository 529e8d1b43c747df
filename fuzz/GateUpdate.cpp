// Turns fixed cases into regression tests. Only the keys of their `EXPECT` and
// `CAUSE` lines change, so all that the file said stays in it.

#include "fuzz/Gate.h"

#include "reports/Files.h"
#include "reports/Text.h"
#include "llvm/Support/Path.h"

using namespace bufsmith;
using namespace llvm;
namespace fs = llvm::sys::fs;

/// `lines` starts at the first line of `testCase`, and keeps the line ends.
static void rewriteHeader(const Case &testCase,
                          MutableArrayRef<std::string> lines) {
  StringRef ir = testCase.ir;
  bool expectsClean = false;
  for (std::string &line : lines.take_front(ir.count('\n'))) {
    StringRef irLine;
    std::tie(irLine, ir) = ir.split('\n');
    if (!irLine.empty())
      continue;
    Case header = parseCases(line, testCase.file).front();
    if (header.expected.empty() && header.causes.empty())
      continue;
    StringRef start = StringRef(line).take_front(line.find("//"));
    StringRef value = StringRef(line).split(':').second;
    std::string rewritten = start.str();
    if (!header.expected.empty() && !std::exchange(expectsClean, true))
      rewritten += value.ends_with("\r\n") ? "// EXPECT: clean\r\n"
                                           : "// EXPECT: clean\n";
    rewritten += header.expected.empty() ? "// Its cause was:" : "// It was:";
    line = rewritten + value.str();
  }
}

/// Follows links, keeps permissions, and never leaves half a file.
static Error replaceContents(StringRef file, StringRef contents) {
  SmallString<128> target;
  if (std::error_code code = fs::real_path(file, target))
    return checkFileOperation(code, "read", file);
  ErrorOr<fs::perms> permissions = fs::getPermissions(target);
  if (!permissions)
    return checkFileOperation(permissions.getError(), "read", file);
  SmallString<128> pending;
  fs::createUniquePath(target + ".%%%%%%.tmp", pending, /*MakeAbsolute=*/false);
  Error error = writeFile(pending, contents);
  if (!error)
    error = checkFileOperation(fs::setPermissions(pending, *permissions),
                               "write", pending);
  if (!error)
    error = moveFile(pending, target);
  (void)fs::remove(pending);
  return error;
}

/// Where `file` belongs once all its cases are fixed.
static std::string findRegressionPath(StringRef file) {
  StringRef folder = sys::path::parent_path(file);
  SmallString<128> moved = sys::path::parent_path(folder);
  sys::path::append(moved, "regressions");
  if (sys::path::filename(folder) != "known" || !fs::is_directory(moved) ||
      fs::is_symlink_file(file))
    return file.str();
  sys::path::append(moved, sys::path::filename(file));
  return fs::exists(moved) ? file.str() : moved.str().str();
}

Expected<std::string>
bufsmith::promoteFixedCases(ArrayRef<GateResult> results) {
  const std::string &file = results.front().file;
  Expected<std::string> contents = readFile(file);
  if (!contents)
    return contents.takeError();
  std::vector<Case> cases = parseCases(*contents, file);
  if (!equal(cases, results, [](const Case &a, const GateResult &b) {
        return a.firstLine == b.firstLine;
      }))
    return createStringError(makeOneLine(file) + " changed during the replay");

  std::vector<std::string> lines;
  for (StringRef rest = *contents; !rest.empty();) {
    size_t end = std::min(rest.find_first_of("\r\n"), rest.size() - 1);
    end += rest.substr(end).starts_with("\r\n") ? 2 : 1;
    lines.push_back(rest.take_front(end).str());
    rest = rest.drop_front(end);
  }
  auto isFixed = [](const GateResult &result) {
    return result.status == GateStatus::Fixed;
  };
  for (auto [testCase, result] : zip_equal(cases, results))
    if (isFixed(result))
      rewriteHeader(testCase,
                    MutableArrayRef(lines).drop_front(testCase.firstLine - 1));
  if (Error error = replaceContents(file, join(lines, "")))
    return error;

  std::string path = all_of(results, isFixed) ? findRegressionPath(file) : file;
  if (Error error = moveFile(file, path))
    return error;
  return path;
}
