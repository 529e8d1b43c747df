#include "harness/Case.h"

#include "harness/JsonFields.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace bufsmith;
using namespace llvm;

static void mapCase(auto &field, auto &self) {
  field("ir", self.ir);
  field("pipeline", self.pipeline);
  field("inputs", self.inputs);
  field("expected", self.expected);
  field("leaks_allowed", self.leaksAllowed);
  field("causes", self.causes);
}
BUFSMITH_DEFINE_JSON(Case, mapCase)

std::string Case::str() const {
  std::string text;
  raw_string_ostream os(text);
  // A value may come from the command line, where it can have several lines.
  auto print = [&](StringRef key, std::string value) {
    replace(value, '\n', ' ');
    replace(value, '\r', ' ');
    os << "// " << key << ": " << value << '\n';
  };
  if (!pipeline.empty())
    print("PIPELINE", pipeline);
  for (const std::string &input : inputs)
    print("INPUT", input);
  if (!expected.empty()) {
    os << "// EXPECT: ";
    interleaveComma(expected, os,
                    [&](Verdict verdict) { os << toString(verdict); });
    os << '\n';
  }
  if (leaksAllowed)
    os << "// LEAKS: allowed\n";
  for (const std::string &cause : causes)
    print("CAUSE", cause);
  os << StringRef(ir).trim('\n') << '\n';
  return text;
}

/// Gives what is wrong with `value`, or nothing.
static std::string readExpected(StringRef value, Case &testCase) {
  SmallVector<StringRef> names;
  SplitString(value, names, ", |\t");
  std::vector<Verdict> verdicts;
  for (StringRef name : names) {
    std::optional<Verdict> verdict = parseVerdict(name);
    if (!verdict)
      return ("EXPECT names an unknown verdict, '" + name + "'").str();
    verdicts.push_back(*verdict);
  }
  append_range(testCase.expected, verdicts);
  return "";
}

/// Reads `line` into `testCase` if it is a header line. Below the first line of
/// IR a key must be in capitals, since "// Input: ..." there is likely prose.
static bool readHeaderLine(StringRef line, bool aboveIr, Case &testCase) {
  if (!line.consume_front("//") || !line.contains(':'))
    return false;
  auto [written, rest] = line.ltrim('/').split(':');
  StringRef value = rest.trim();
  std::string key = written.trim().upper();
  if (!aboveIr && key != written.trim())
    return false;

  if (key == "PIPELINE") {
    if (!testCase.pipeline.empty() && testCase.pipeline != value)
      testCase.headerError = "there are two different PIPELINE lines";
    // The rest would be a mere comment, and half a pipeline may well be clean.
    if (value.ends_with(",") || value.ends_with("\\"))
      testCase.headerError = "PIPELINE breaks off; write it on one line";
    testCase.pipeline = value;
  } else if (key == "INPUT") {
    testCase.inputs.push_back(value.str());
  } else if (key == "EXPECT") {
    if (std::string error = readExpected(value, testCase); !error.empty())
      testCase.expectError = error;
  } else if (key == "LEAKS") {
    testCase.leaksAllowed = value.equals_insensitive("allowed");
    if (!testCase.leaksAllowed)
      testCase.headerError =
          ("LEAKS can only be 'allowed', not '" + value + "'").str();
  } else if (key == "CAUSE") {
    testCase.causes.push_back(value.str());
  } else {
    return false;
  }
  return true;
}

static bool isChunkMarker(StringRef line) {
  return line.consume_front("//") && line.ltrim() == "-----";
}

/// Whether `line` opens a dump of `--mlir-print-ir-after-all` or its like.
static bool isDumpTitle(StringRef line) {
  return line.starts_with("// -----// IR Dump ");
}

/// Takes the first line off `text`, whichever way it ends.
static StringRef takeLine(StringRef &text) {
  StringRef line = text.take_front(text.find_first_of("\r\n"));
  text = text.drop_front(line.size());
  text.consume_front("\r");
  text.consume_front("\n");
  return line;
}

std::vector<Case> bufsmith::parseCases(StringRef contents, StringRef file) {
  Case current{.file = file.str()};
  if (mlir::isBytecode(MemoryBufferRef(contents, file))) {
    current.ir = contents;
    return {current};
  }
  if (hasUTF16ByteOrderMark({contents.data(), contents.size()})) {
    current.headerError = "the file is in UTF-16; save it as UTF-8";
    return {current};
  }
  contents.consume_front("\xEF\xBB\xBF");

  std::vector<Case> cases;
  std::optional<Case> top;
  bool hasIr = false;
  auto finishChunk = [&](unsigned nextLine) {
    // Like a RUN line, the header at the top of a file speaks for all of it.
    if (!top)
      top = current;
    if (current.pipeline.empty()) {
      current.pipeline = top->pipeline;
      current.leaksAllowed |= top->leaksAllowed;
    }
    if (hasIr || !current.headerError.empty())
      cases.push_back(std::move(current));
    current = {.file = file.str(), .firstLine = nextLine};
    hasIr = false;
  };

  for (unsigned number = 1; !contents.empty(); ++number) {
    StringRef line = takeLine(contents);
    StringRef trimmed = line.trim();
    if (isChunkMarker(trimmed) || (hasIr && isDumpTitle(trimmed))) {
      finishChunk(number + 1);
      continue;
    }
    if (!readHeaderLine(trimmed, !hasIr, current))
      current.ir += line;
    current.ir += '\n';
    hasIr |= !trimmed.empty() && !trimmed.starts_with("//");
  }
  finishChunk(0);
  if (cases.empty())
    cases.push_back(*top);
  return cases;
}

Expected<std::vector<Case>> bufsmith::readCases(StringRef path) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return createFileError(path, buffer.getError());
  return parseCases((*buffer)->getBuffer(), path == "-" ? "<stdin>" : path);
}

Expected<std::vector<std::string>> bufsmith::findCaseFiles(StringRef path,
                                                           bool mayBeEmpty) {
  if (path != "-" && !sys::fs::exists(path))
    return createStringError("'" + path + "': no such file or folder");
  if (!sys::fs::is_directory(path))
    return std::vector{path.str()};

  std::vector<std::string> files;
  std::error_code error;
  for (sys::fs::recursive_directory_iterator entry(path, error), end;
       entry != end && !error; entry.increment(error)) {
    std::string extension = sys::path::extension(entry->path()).lower();
    if ((extension == ".mlir" || extension == ".mlirbc") &&
        !sys::fs::is_directory(entry->path()))
      files.push_back(entry->path());
  }
  if (error)
    return createFileError(path, error);
  if (files.empty() && !mayBeEmpty)
    return createStringError("'" + path + "' holds no .mlir file");
  llvm::sort(files);
  return files;
}

bool bufsmith::isBetterCase(const Case &a, const Case &b) {
  auto getSize = [](const Case &testCase) {
    StringRef ir = StringRef(testCase.ir).trim();
    return std::tuple(ir.count('\n'), ir.size(), testCase.str());
  };
  return getSize(a) < getSize(b);
}
