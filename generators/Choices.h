// The generator's only source of decisions.

#ifndef BUFSMITH_GENERATORS_CHOICES_H
#define BUFSMITH_GENERATORS_CHOICES_H

#include "llvm/ADT/ArrayRef.h"

namespace bufsmith {

class Choices {
  /// The bytes that the open record draws from.
  struct Window {
    size_t start = 0;
    unsigned width = 1;
    unsigned draws = 0;
  };

public:
  /// The stream of program number `index` in the campaign `seed`.
  static Choices fromSeed(uint64_t seed, uint64_t index = 0);
  /// Any bytes will do. They must outlive the stream.
  static Choices fromBytes(llvm::ArrayRef<uint8_t> bytes);

  /// While it lives, draws come from the next `width` bytes, however many draws
  /// there are. So an edit to one record does not shift the records after it.
  class Record {
  public:
    Record(Choices &choices, unsigned width);
    Record(const Record &) = delete;
    ~Record() { choices.window = outer; }

  private:
    Choices &choices;
    Window outer;
  };

  /// In [0, 1).
  double fraction();
  bool chance(double probability) { return fraction() < probability; }
  /// In [0, bound).
  size_t below(size_t bound) { return fraction() * bound; }
  /// In [low, high].
  int64_t between(int64_t low, int64_t high) {
    return low + below(high - low + 1);
  }
  /// A position in `weights`, which must not all be zero.
  size_t weighted(llvm::ArrayRef<double> weights);

  template <typename Range>
  auto among(const Range &range) {
    return range[below(range.size())];
  }
  template <typename T>
  T among(std::initializer_list<T> list) {
    return among(llvm::ArrayRef<T>(list));
  }
  template <typename Range>
  void shuffle(Range &range) {
    for (size_t left = range.size(); left > 1; --left)
      std::swap(range[left - 1], range[below(left)]);
  }

private:
  Choices() = default;
  uint8_t byteAt(size_t position) const;

  /// Set when the stream comes from a seed.
  std::optional<uint64_t> state;
  llvm::ArrayRef<uint8_t> bytes;
  size_t nextRecord = 0;
  Window window;
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_CHOICES_H
