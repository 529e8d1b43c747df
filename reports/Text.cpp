// Quotes, formats and fills in text.

#include "reports/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Mustache.h"

using namespace llvm;

std::string bufsmith::makePrintable(StringRef text) {
  std::string printable;
  while (!text.empty()) {
    StringRef character = text.take_front(getNumBytesForUTF8(text.front()));
    // XML forbids U+FFFE and U+FFFF, and terminals obey U+0080 to U+009F.
    bool isPrintable =
        isASCII(text.front())
            ? isPrint(text.front()) || character == "\n" || character == "\t"
            : json::isUTF8(character) && character >= "\u00A0" &&
                  character != "\uFFFE" && character != "\uFFFF";
    printable +=
        isPrintable ? character.str() : "\\" + toHex(text.take_front());
    text = text.drop_front(isPrintable ? character.size() : 1);
  }
  return printable;
}

std::string bufsmith::makeOneLine(StringRef text) {
  std::string line = makePrintable(text.trim());
  replace(line, '\n', ' ');
  return line;
}

std::string bufsmith::quoteForShell(StringRef text) {
  auto isPlain = [](char c) {
    return isAlnum(c) || StringRef("+,-./:=@_").contains(c);
  };
  if (!text.empty() && all_of(text, isPlain))
    return text.str();
  auto isLiteral = [](char c) { return isPrint(c) && c != '\''; };
  if (all_of(text, isLiteral))
    return "'" + text.str() + "'";
  std::string word = "$'";
  for (char c : text) {
    if (isLiteral(c) && c != '\\')
      word += c;
    else
      word += "\\x" + toHex(StringRef(&c, 1));
  }
  return word + "'";
}

/// At least `length` backticks, and more than `text` has in a row.
static std::string getFence(StringRef text, size_t length) {
  size_t inARow = 0;
  for (char c : text) {
    inARow = c == '`' ? inARow + 1 : 0;
    length = std::max(length, inARow + 1);
  }
  return std::string(length, '`');
}

std::string bufsmith::quoteForMarkdown(StringRef text) {
  std::string line = makeOneLine(text);
  if (line.empty())
    return "";
  std::string fence = getFence(line, 1);
  if (fence.size() > 1)
    line = " " + line + " ";
  return fence + line + fence;
}

std::string bufsmith::fenceForMarkdown(StringRef text, StringRef language) {
  text = text.trim('\n');
  if (text.empty())
    return "";
  std::string fence = getFence(text, 3);
  return fence + language.str() + "\n" + makePrintable(text) + "\n" + fence;
}

std::string bufsmith::countOf(uint64_t count, StringRef noun) {
  return formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string bufsmith::formatSeconds(double seconds) {
  if (seconds < 10)
    return formatv("{0:F1} s", seconds);
  if (seconds < 120)
    return formatv("{0:F0} s", seconds);
  if (seconds < 7200)
    return formatv("{0:F1} min", seconds / 60);
  return formatv("{0:F1} h", seconds / 3600);
}

static void dropEmptyStrings(json::Value &value) {
  if (json::Object *object = value.getAsObject())
    for (auto &member : *object)
      dropEmptyStrings(member.second);
  else if (json::Array *array = value.getAsArray())
    for_each(*array, dropEmptyStrings);
  else if (value.getAsString() == "")
    value = nullptr;
}

std::string bufsmith::renderTemplate(StringRef text, json::Value data,
                                     Escaping escaping) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  mustache::MustacheContext context(allocator, saver);
  mustache::Template parsed(text, context);
  if (escaping == Escaping::None)
    parsed.overrideEscapeCharacters(mustache::EscapeMap());
  dropEmptyStrings(data);
  std::string rendered;
  raw_string_ostream os(rendered);
  parsed.render(data, os);
  return rendered;
}
