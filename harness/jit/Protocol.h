// What the JIT and the executor say to each other. It uses no MLIR, which the
// executor does not link.
//
// The JIT sends a `Program`. The executor answers with a string, which is empty
// or says why the program does not link. Then for each run it sends a `Trap`,
// and after one of kind `None` a `Report`. After any other trap it exits.

#ifndef BUFSMITH_HARNESS_JIT_PROTOCOL_H
#define BUFSMITH_HARNESS_JIT_PROTOCOL_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace bufsmith::wire {

/// Functions pass values in a frame of words. Each scalar, vector element and
/// descriptor field starts a new word.
using Word = int64_t;

/// Stands for a missing site or position.
constexpr Word none = -1;

/// Fills new memory. It makes a huge number of every float type, which no sum
/// absorbs, and a wild index.
constexpr char poison = 0x7b;

constexpr int cpuSecondsPerRun = 2;
constexpr Word maxLiveBytes = Word(512) << 20;
/// The limit on the elements that one run returns and prints.
constexpr Word maxReportedElements = 1 << 24;

/// The descriptor on which the executor is handed its channels.
constexpr int controlDescriptor = 3;

struct ValueLayout {
  enum Kind : Word { Words, Ranked, Unranked } kind;
  /// The number of words, or the rank.
  Word count;
  Word elementBytes;
};

struct Buffer {
  std::string bytes;
  bool readOnly = false;
  auto fields() { return std::tie(bytes, readOnly); }
};

struct BufferArgument {
  Buffer buffer;
  Word index = 0;
  /// Where in the frame its ranked descriptor lies, and for an unranked memref
  /// the pointer to that descriptor. The executor fills in the pointers.
  Word descriptorAt = 0;
  Word pointerAt = none;
  auto fields() { return std::tie(buffer, index, descriptorAt, pointerAt); }
};

struct Run {
  std::vector<Word> frame;
  std::vector<BufferArgument> buffers;
  /// Whether the caller must be able to free the memref results; with
  /// `flagged`, only those whose trailing flag is set.
  bool ownsResults = false;
  bool flagged = false;
  auto fields() { return std::tie(frame, buffers, ownsResults, flagged); }
};

struct Program {
  std::string object;
  std::vector<Buffer> globals;
  std::vector<ValueLayout> results;
  std::vector<Run> runs;
  auto fields() { return std::tie(object, globals, results, runs); }
};

/// An allocation. A site is a number that the JIT gave to an op.
struct Block {
  enum Origin : Word {
    Unknown,
    Heap,
    Stack,
    Argument,
    Global
  } origin = Unknown;
  /// The site that allocated it, or the index of the argument or global.
  Word id = none;
  Word size = 0;
  Word freedAt = none;
  bool isLive = true;
  bool readOnly = false;
};

struct Trap {
  enum Kind : Word {
    None,
    OutOfBounds,
    UseAfterFree,
    WriteToReadonly,
    BadFree,
    UnownedResult,
    NegativeSize,
    Assertion,
    Arithmetic,
    Unreachable,
    TimeLimit,
    StackLimit,
    MemoryLimit,
  } kind = None;
  Word site = none;
  /// The result that was being read or freed.
  Word result = none;
  /// The nearest block, and the offset from it of the access.
  Block block;
  Word offset = 0;
  enum Access : Word { Any, Read, Write } access = Any;
};

/// The words of a value, or the elements of a memref in row-major order.
struct Value {
  Word site = none;
  std::vector<Word> shape;
  std::string bytes;
  auto fields() { return std::tie(site, shape, bytes); }
};

struct Report {
  std::vector<Value> results;
  std::vector<Value> printed;
  /// The whole allocation of each buffer argument.
  std::vector<std::string> buffers;
  Word leaks = 0;
  Block firstLeak;
  Word allocations = 0, bytesCopied = 0, peakBytes = 0;
  auto fields() {
    return std::tie(results, printed, buffers, leaks, firstLeak, allocations,
                    bytesCopied, peakBytes);
  }
};

/// The names under which machine code and the runtime know each other.
namespace symbol {
constexpr const char *entry = "bufsmith.entry";
/// (site, bytes, alignment) -> pointer
constexpr const char *allocate = "bufsmith.allocate";
constexpr const char *allocateOnStack = "bufsmith.allocate_on_stack";
/// (site, pointer)
constexpr const char *release = "bufsmith.release";
/// () -> mark, and (mark): the bounds of a scope of stack buffers.
constexpr const char *enterScope = "bufsmith.enter_scope";
constexpr const char *leaveScope = "bufsmith.leave_scope";
/// (index) -> pointer
constexpr const char *getGlobal = "bufsmith.get_global";
/// (site, condition)
constexpr const char *require = "bufsmith.require";
/// (site, source, target, bytes)
constexpr const char *copyBytes = "bufsmith.copy_bytes";
/// These take a frame: the site, then each operand after its `ValueLayout`.
constexpr const char *copy = "bufsmith.copy";
constexpr const char *print = "bufsmith.print";
} // namespace symbol

/// The functions of libm that programs may call, each also with the suffix f.
constexpr const char *mathFunctions[] = {
    "acos",   "acosh",     "asin",  "asinh", "atan",      "atan2", "atanh",
    "cbrt",   "ceil",      "cos",   "cosh",  "erf",       "erfc",  "exp",
    "exp2",   "exp10",     "expm1", "fabs",  "floor",     "fma",   "fmax",
    "fmin",   "fmod",      "hypot", "ldexp", "log",       "log10", "log1p",
    "log2",   "nearbyint", "pow",   "rint",  "roundeven", "round", "sin",
    "sincos", "sinh",      "sqrt",  "tan",   "tanh",      "trunc"};

} // namespace bufsmith::wire

#endif // BUFSMITH_HARNESS_JIT_PROTOCOL_H
