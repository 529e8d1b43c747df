// The generator's only source of decisions.

#ifndef BUFSMITH_GENERATORS_CHOICES_H
#define BUFSMITH_GENERATORS_CHOICES_H

#include "llvm/ADT/ArrayRef.h"

namespace bufsmith {

class Choices {
public:
  /// The stream of program number `index` in the campaign `seed`.
  static Choices fromSeed(uint64_t seed, uint64_t index = 0);
  /// Any bytes will do. They must outlive the stream.
  static Choices fromBytes(llvm::ArrayRef<uint8_t> bytes);
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_CHOICES_H
