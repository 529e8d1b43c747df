// Keeps text from programs, tools and file names mere text in what we write.

#ifndef BUFSMITH_REPORTS_TEXT_H
#define BUFSMITH_REPORTS_TEXT_H

#include "llvm/Support/JSON.h"

#include <string>

namespace bufsmith {

/// Valid UTF-8 with no control characters but tabs and newlines. Other bytes
/// are spelt as in MLIR's strings, such as "\1B".
std::string makePrintable(llvm::StringRef text);

/// The same on one line.
std::string makeOneLine(llvm::StringRef text);

/// One word for bash.
std::string quoteForShell(llvm::StringRef text);

/// A Markdown code span, and a fenced block. Empty text gives nothing.
std::string quoteForMarkdown(llvm::StringRef text);
std::string fenceForMarkdown(llvm::StringRef text, llvm::StringRef language);

/// Such as "1 finding" and "1,200 findings".
std::string countOf(uint64_t count, llvm::StringRef noun);

/// Such as "42 s", "3.5 min" and "8.0 h".
std::string formatSeconds(double seconds);

enum class Escaping { None, Markup };

/// Fills in a Mustache template. Empty strings in `data` count as false.
std::string renderTemplate(llvm::StringRef text, llvm::json::Value data,
                           Escaping escaping);

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_TEXT_H
