#include "reports/StatusLine.h"

#include "llvm/Support/raw_ostream.h"

using namespace bufsmith;
using namespace std::chrono_literals;

StatusLine::StatusLine()
    : isLive(llvm::errs().is_displayed()),
      nextShown(std::chrono::steady_clock::now() + (isLive ? 0s : 2s)) {}

void StatusLine::erase() {
  if (isLive)
    llvm::errs() << "\r\033[K";
}

void StatusLine::show(const llvm::Twine &status) {
  auto now = std::chrono::steady_clock::now();
  if (now < nextShown)
    return;
  nextShown = now + (isLive ? 200ms : 10s);
  if (!isLive)
    return log(status);
  // A line that wrapped could not be erased.
  llvm::errs() << ("\r\033[K\033[?7l" + status + "\033[?7h").str();
}

void StatusLine::log(const llvm::Twine &line) {
  erase();
  llvm::errs() << (line + "\n").str();
}
