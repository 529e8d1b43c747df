// Turns values into the bytes of a message and back, between two processes of
// one binary. A struct opts in with a static `mapFields`, as for JSON.

#ifndef BUFSMITH_HARNESS_PROCESS_BYTES_H
#define BUFSMITH_HARNESS_PROCESS_BYTES_H

#include "llvm/Support/JSON.h"

#include <cstring>

namespace bufsmith {

class ByteWriter {
public:
  template <typename T>
  void write(const T &value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.append(reinterpret_cast<const char *>(&value), sizeof(T));
    } else if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      write(value.size());
      bytes += value;
    } else if constexpr (requires { value.size(); }) {
      write(value.size());
      for (const auto &element : value)
        write(element);
    } else {
      T::mapFields(*this, value);
    }
  }

  void operator()(llvm::StringLiteral, const auto &value) { write(value); }

  std::string bytes;
};

/// Reads what a `ByteWriter` wrote, in the same order and as the same types. A
/// `StringRef` gets the bytes as they are, and a `std::string` valid UTF-8.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef bytes) : rest(bytes) {}

  template <typename T>
  T read() {
    T value{};
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(static_cast<void *>(&value), take(sizeof(T)).data(),
                  sizeof(T));
    } else if constexpr (std::is_same_v<T, llvm::StringRef>) {
      value = take(read<size_t>());
    } else if constexpr (std::is_same_v<T, std::string>) {
      auto text = read<llvm::StringRef>();
      value = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
    } else if constexpr (requires { value.size(); }) {
      value.resize(read<size_t>());
      for (auto &element : value)
        element = read<typename T::value_type>();
    } else {
      T::mapFields(*this, value);
    }
    return value;
  }

  template <typename T>
  void operator()(llvm::StringLiteral, T &value) {
    value = read<T>();
  }

  bool isAtEnd() const { return rest.empty(); }

private:
  llvm::StringRef take(size_t size) {
    return std::exchange(rest, rest.substr(size)).take_front(size);
  }

  llvm::StringRef rest;
};

} // namespace bufsmith

#endif // BUFSMITH_HARNESS_PROCESS_BYTES_H
