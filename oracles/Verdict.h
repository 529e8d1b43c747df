// What judging one program under one pipeline can conclude.

#ifndef BUFSMITH_ORACLES_VERDICT_H
#define BUFSMITH_ORACLES_VERDICT_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace bufsmith {

enum class Verdict {
  /// Executed, compared, and right.
  Clean,
  /// A pass declined with a diagnostic.
  Refused,
  /// The program has undefined behaviour, or all its results are undefined.
  Undefined,
  /// We cannot run it.
  Unsupported,

  // The rest are findings.
  WrongResult,
  Leak,
  DoubleFree,
  UseAfterFree,
  InvalidFree,
  OutOfBounds,
  WriteToReadonly,
  AbiViolation,
  InvalidIr,
  CompilerCrash,
  CompilerHang,
};

constexpr bool isFinding(Verdict verdict) {
  return verdict >= Verdict::WrongResult;
}

/// The name that users see, such as "wrong-result".
llvm::StringRef toString(Verdict verdict);
std::optional<Verdict> parseVerdict(llvm::StringRef name);

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_VERDICT_H
