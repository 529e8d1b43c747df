// Turns a struct into JSON and back from one list of its fields. A struct opts
// in with a function `void mapFields(auto &field, auto &self)` that calls
// `field("name", self.member)` for each member.

#ifndef BUFSMITH_HARNESS_JSONFIELDS_H
#define BUFSMITH_HARNESS_JSONFIELDS_H

#include "oracles/Verdict.h"
#include "llvm/Support/JSON.h"

namespace bufsmith {

inline llvm::json::Value toJSON(Verdict verdict) { return toString(verdict); }

inline bool fromJSON(const llvm::json::Value &json, Verdict &verdict,
                     llvm::json::Path path) {
  std::optional<Verdict> parsed = parseVerdict(json.getAsString().value_or(""));
  if (!parsed) {
    path.report("expected a verdict");
    return false;
  }
  verdict = *parsed;
  return true;
}

template <typename T>
constexpr bool isNumberedEnum =
    std::is_enum_v<T> && !std::is_same_v<T, Verdict>;

/// Leaves out empty strings and lists.
class FieldWriter {
public:
  template <typename T>
  void operator()(llvm::StringLiteral name, const T &value) {
    if constexpr (requires { value.empty(); })
      if (value.empty())
        return;
    if constexpr (std::is_same_v<T, std::string>)
      object[name] =
          llvm::json::isUTF8(value) ? value : llvm::json::fixUTF8(value);
    else if constexpr (isNumberedEnum<T>)
      object[name] = static_cast<int>(value);
    else
      object[name] = value;
  }

  template <typename T>
  void operator()(llvm::StringLiteral name,
                  const std::map<std::string, T> &map) {
    llvm::json::Object members;
    for (const auto &[key, value] : map)
      members[key] = value;
    object[name] = std::move(members);
  }

  llvm::json::Object object;
};

/// Leaves a member alone when its field is absent.
class FieldReader {
public:
  FieldReader(const llvm::json::Value &json, llvm::json::Path path)
      : mapper(json, path), succeeded(mapper) {}

  template <typename T>
  void operator()(llvm::StringLiteral name, T &value) {
    if constexpr (isNumberedEnum<T>) {
      int number = static_cast<int>(value);
      (*this)(name, number);
      value = static_cast<T>(number);
    } else {
      succeeded = succeeded && mapper.mapOptional(name, value);
    }
  }

  llvm::json::ObjectMapper mapper;
  bool succeeded;
};

} // namespace bufsmith

/// Defines `toJSON` and `fromJSON` for `Type` from the function `mapFields`.
#define BUFSMITH_DEFINE_JSON(Type, mapFields)                                  \
  llvm::json::Value bufsmith::toJSON(const Type &self) {                       \
    FieldWriter writer;                                                        \
    mapFields(writer, self);                                                   \
    return std::move(writer.object);                                           \
  }                                                                            \
  bool bufsmith::fromJSON(const llvm::json::Value &json, Type &self,           \
                          llvm::json::Path path) {                             \
    FieldReader reader(json, path);                                            \
    mapFields(reader, self);                                                   \
    return reader.succeeded;                                                   \
  }

#endif // BUFSMITH_HARNESS_JSONFIELDS_H
