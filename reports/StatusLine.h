// Shows progress on standard error: one live line on a terminal, and a plain
// line now and then in a log.

#ifndef BUFSMITH_REPORTS_STATUSLINE_H
#define BUFSMITH_REPORTS_STATUSLINE_H

#include "llvm/ADT/Twine.h"

#include <chrono>

namespace bufsmith {

class StatusLine {
public:
  StatusLine();
  StatusLine(const StatusLine &) = delete;
  ~StatusLine() { erase(); }

  /// May be called as often as is handy.
  void show(const llvm::Twine &status);
  /// Prints a line that stays.
  void log(const llvm::Twine &line);
  /// Makes room for other output.
  void erase();

private:
  bool isLive;
  std::chrono::steady_clock::time_point nextShown;
};

} // namespace bufsmith

#endif // BUFSMITH_REPORTS_STATUSLINE_H
