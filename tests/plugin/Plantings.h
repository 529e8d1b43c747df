// Where in a pipeline each fault of the plugin belongs, and how it shows.

#ifndef BUFSMITH_TESTS_PLUGIN_PLANTINGS_H
#define BUFSMITH_TESTS_PLUGIN_PLANTINGS_H

#include "oracles/Verdict.h"

#include <ostream>
#include <string>
#include <vector>

namespace bufsmith {

struct Planting {
  const char *fault;
  /// The passes before and after it.
  std::string before, after;
  /// The verdicts that count as a catch.
  std::vector<Verdict> symptoms;

  friend std::ostream &operator<<(std::ostream &out, const Planting &planting) {
    return out << planting.fault;
  }
};

inline std::vector<Planting> getPlantings() {
  using enum Verdict;
  std::string bufferize = "one-shot-bufferize{bufferize-function-boundaries "
                          "allow-return-allocs-from-loops}";
  std::string deallocate = "buffer-deallocation-pipeline";
  std::string own = bufferize + ",ownership-based-buffer-deallocation";
  std::string lower = "bufferization-lower-deallocations";
  std::string all = bufferize + "," + deallocate;
  std::vector<Verdict> overwrite = {WrongResult, WriteToReadonly};
  std::vector<Verdict> badFree = {UseAfterFree, DoubleFree, InvalidFree,
                                  AbiViolation};
  return {{"fault-lose-write-summary", "", bufferize, overwrite},
          {"fault-lose-alias-summary", "", bufferize, overwrite},
          {"fault-drop-copy", bufferize, "", {WrongResult}},
          {"fault-write-in-place", bufferize, "", {WrongResult}},
          {"fault-shift-slice", bufferize, "", {OutOfBounds}},
          {"fault-overlook-allocation", bufferize, deallocate, {Leak}},
          {"fault-flip-ownership", own, lower, badFree},
          {"fault-drop-retained", own, lower, badFree},
          {"fault-free-yielded", all, "", badFree},
          {"fault-drop-free", all, "", {Leak}},
          {"fault-double-free", all, "", {DoubleFree}},
          {"fault-free-early", all, "", {UseAfterFree}},
          {"fault-drop-return-clone", all, "", badFree},
          {"fault-free-argument", all, "", badFree}};
}

} // namespace bufsmith

#endif // BUFSMITH_TESTS_PLUGIN_PLANTINGS_H
