// Searches for inputs by running the interpreter on seeded guesses.

#include "oracles/Inputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracles/interpreter/Interpreter.h"
#include "oracles/interpreter/Reals.h"
#include "oracles/interpreter/View.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace mlir;
using namespace bufsmith;

/// The most elements that the arguments of one input may hold.
constexpr uint64_t maxElements = 1 << 23;

namespace {
/// The numbers from which an input is built.
struct Guess {
  /// For each argument, its shape, or its value if it is a scalar.
  std::vector<interpreter::Indices> numbers;
  /// Integer elements are 0 or 1, so that they can serve as indices.
  bool smallElements = false;
};

/// One number of a guess that the types leave open.
struct Unknown {
  enum Kind { Size, Integer, Boolean };
  Kind kind;
  unsigned argument, position;
};

/// What a run shows about its input.
struct Trial {
  std::optional<Fault> fault;
  /// The blocks that ran, and the ways that selects and loops went.
  llvm::DenseSet<std::pair<const void *, unsigned>> covered;
  /// Whether any defined element was observed.
  bool showsValues = false;
  uint64_t work = 0;
};

class Search {
public:
  explicit Search(func::FuncOp entry);
  llvm::Expected<std::vector<Input>> run();

private:
  Guess makeUniformGuess(int64_t size, int64_t integer, bool boolean) const;
  Guess mutate(Guess guess);
  Guess makeGuess(unsigned attempt, const Guess &best);
  std::optional<Input> build(const Guess &guess) const;
  Trial attempt(const Input &input);

  func::FuncOp entry;
  Interpreter interpreter;
  /// The static sizes, and placeholders for the unknowns.
  Guess skeleton;
  std::vector<Unknown> unknowns;
  /// Small numbers, and those that the program mentions.
  SmallVector<int64_t> candidates = {0, 1, 2, 3, 4, 5, 8};
  std::mt19937 random;
};
} // namespace

static llvm::SmallSetVector<int64_t, 16> collectNumbers(Operation *root) {
  constexpr int64_t largest = 4096;
  llvm::SmallSetVector<int64_t, 16> numbers;
  auto note = [&](int64_t number) {
    if (number > 0 && number <= largest)
      numbers.insert(number);
  };
  root->walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        llvm::for_each(shaped.getShape(), note);
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      if (auto integer = dyn_cast<IntegerAttr>(attribute.getValue()))
        note(integer.getValue().trySExtValue().value_or(0));
      if (auto list = dyn_cast<DenseI64ArrayAttr>(attribute.getValue()))
        llvm::for_each(list.asArrayRef(), note);
    }
  });
  return numbers;
}

/// The shape of the first ranked type that `argument` is cast to, or else two
/// dynamic sizes.
static interpreter::Indices guessUnrankedShape(Value argument) {
  for (Operation *user : argument.getUsers())
    if (isa<CastOpInterface>(user))
      if (auto type = dyn_cast<ShapedType>(user->getResult(0).getType());
          type && type.hasRank())
        return interpreter::Indices(type.getShape());
  return {ShapedType::kDynamic, ShapedType::kDynamic};
}

Search::Search(func::FuncOp entry) : entry(entry), interpreter(entry) {
  for (auto [number, type] : llvm::enumerate(entry.getArgumentTypes())) {
    auto argument = static_cast<unsigned>(number);
    interpreter::Indices &numbers = skeleton.numbers.emplace_back();
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped) {
      numbers.push_back(0);
      if (type.isIntOrIndex())
        unknowns.push_back(
            {type.isInteger(1) ? Unknown::Boolean : Unknown::Integer, argument,
             0});
      continue;
    }
    if (shaped.hasRank())
      llvm::append_range(numbers, shaped.getShape());
    else if (!entry.isExternal())
      numbers = guessUnrankedShape(entry.getArgument(argument));
    for (unsigned dim = 0; dim < numbers.size(); ++dim)
      if (ShapedType::isDynamic(numbers[dim]))
        unknowns.push_back({Unknown::Size, argument, dim});
  }
  if (!unknowns.empty())
    llvm::append_range(candidates, collectNumbers(entry));
}

Guess Search::makeUniformGuess(int64_t size, int64_t integer,
                               bool boolean) const {
  Guess guess = skeleton;
  for (auto [kind, argument, position] : unknowns)
    guess.numbers[argument][position] = kind == Unknown::Size      ? size
                                        : kind == Unknown::Integer ? integer
                                                                   : boolean;
  return guess;
}

Guess Search::mutate(Guess guess) {
  if (unknowns.empty() || random() % 16 == 0)
    guess.smallElements = !guess.smallElements;
  if (unknowns.empty())
    return guess;
  auto pick = [&](const auto &list) { return list[random() % list.size()]; };
  int64_t value = pick(candidates);
  // Sums and differences reach the ends of slices and both sides of bounds.
  if (random() % 4 == 0)
    value += random() % 2 ? pick(candidates) : (value > 0 ? -1 : 1);
  // Sizes often have to agree, so several unknowns may take the value.
  Unknown first = pick(unknowns);
  bool spreads = random() % 3 == 0;
  for (auto [kind, argument, position] : unknowns) {
    bool isFirst = argument == first.argument && position == first.position;
    if (!isFirst && !(spreads && kind == first.kind && random() % 4 != 0))
      continue;
    int64_t &number = guess.numbers[argument][position];
    number = kind == Unknown::Boolean ? !number : value;
  }
  return guess;
}

Guess Search::makeGuess(unsigned attempt, const Guess &best) {
  int64_t largest = *llvm::max_element(candidates);
  const std::pair<int64_t, int64_t> openings[] = {
      {5, 2},           {4, 1},       {4, 4},       {4, 0},
      {2 * largest, 2}, {largest, 1}, {largest, 0}, {1, 1}};
  if (attempt < std::size(openings) && (attempt == 0 || !unknowns.empty()))
    return makeUniformGuess(openings[attempt].first, openings[attempt].second,
                            attempt % 2 == 0);
  Guess guess = mutate(best);
  while (!unknowns.empty() && random() % 2 == 0)
    guess = mutate(guess);
  return guess;
}

/// Neighbouring elements and arguments all differ, so that a wrong one shows,
/// and they are small integers, so that float arithmetic on them is exact.
static Element makeElement(Type type, uint64_t serial, bool small) {
  constexpr uint64_t period = 61;
  uint64_t value = 1 + serial % period;
  if (isa<FloatType>(type))
    return {interpreter::encodeReal(static_cast<double>(value), type).bits};
  if (small || type.isInteger(1))
    value = value % 3 != 2;
  return {APInt(64, value).zextOrTrunc(getBitWidth(type))};
}

std::optional<Input> Search::build(const Guess &guess) const {
  Input input;
  uint64_t serial = 0, total = 0;
  func::FuncOp function = entry;
  for (auto [type, numbers] :
       llvm::zip(function.getArgumentTypes(), guess.numbers)) {
    Type elementType = getElementTypeOrSelf(type);
    Datum &datum = input.emplace_back(elementType, isa<ShapedType>(type));
    if (type.isIntOrIndex()) {
      datum.elements = {{APInt(64, numbers[0]).zextOrTrunc(getBitWidth(type))}};
      continue;
    }
    if (datum.isShaped)
      datum.shape = numbers;
    uint64_t count = interpreter::countElements(datum.shape);
    total = llvm::SaturatingAdd(total, count);
    if (total > maxElements)
      return std::nullopt;
    datum.elements.reserve(count);
    for (uint64_t i = 0; i < count; ++i)
      datum.elements.push_back(
          makeElement(elementType, serial + i, guess.smallElements));
    // A scalar that is written into a tensor should not be there already.
    serial += 1 + (count - 1) % 29;
  }
  return input;
}

static bool hasDefinedElement(ArrayRef<Datum> data) {
  return llvm::any_of(data, [](const Datum &datum) {
    return llvm::any_of(datum.elements,
                        [](const Element &e) { return e.defined; });
  });
}

Trial Search::attempt(const Input &input) {
  Trial trial;
  Call call;
  for (const Datum &datum : input) {
    call.arguments.push_back({datum});
    trial.work += datum.elements.size();
  }
  // A second iteration shows what the first left behind.
  llvm::DenseMap<Block *, uint64_t> visits;
  auto onBlock = [&](Block *block) { ++visits[block]; };
  auto onChoice = [&](Operation *op, bool taken) {
    trial.covered.insert({op, taken});
  };
  Observation seen =
      interpreter.run(call, {.onBlock = onBlock, .onChoice = onChoice});
  for (auto [block, count] : visits) {
    trial.work += count * block->getOperations().size();
    trial.covered.insert({block, 0});
    if (count > 1)
      trial.covered.insert({block, 1});
  }
  trial.fault = std::move(seen.fault);
  trial.showsValues =
      hasDefinedElement(seen.results) || hasDefinedElement(seen.printed);
  if (trial.showsValues)
    trial.covered.insert({entry, 0});
  return trial;
}

/// How far a failed run got.
static size_t measureProgress(const Trial &trial) {
  Operation *op = trial.fault->faultingOp;
  if (!op)
    return 0;
  constexpr size_t weightOfBlock = 16;
  return weightOfBlock * trial.covered.size() +
         std::distance(op->getBlock()->begin(), op->getIterator());
}

llvm::Expected<std::vector<Input>> Search::run() {
  constexpr unsigned maxInputs = 4, maxAttempts = 400, patience = 24;
  constexpr uint64_t maxWork = 2'000'000;
  std::vector<Input> kept;
  std::optional<Input> fallback;
  llvm::DenseSet<std::pair<const void *, unsigned>> covered;
  Guess best = makeGuess(0, skeleton);
  size_t bestProgress = 0;
  uint64_t work = 0;
  unsigned end = unknowns.empty() ? 2 : maxAttempts;

  for (unsigned number = 0;
       number < end && work < maxWork && kept.size() < maxInputs; ++number) {
    Guess guess = makeGuess(number, best);
    std::optional<Input> input = build(guess);
    if (!input)
      continue;
    if (!fallback)
      fallback = input;
    Trial trial = attempt(*input);
    work += trial.work;
    if (trial.fault) {
      // An op that the interpreter lacks is no reason to try other inputs, and
      // another engine can take over from the input that got this far.
      if (kept.empty() && trial.fault->verdict == Verdict::Unsupported) {
        fallback = std::move(input);
        end = std::min(end, number + patience);
      }
      if (kept.empty() && measureProgress(trial) >= bestProgress) {
        bestProgress = measureProgress(trial);
        best = guess;
      }
      continue;
    }
    size_t before = covered.size();
    covered.insert_range(trial.covered);
    if (covered.size() == before)
      continue;
    kept.push_back(std::move(*input));
    best = guess;
    end = unknowns.empty() ? 0 : number + 1 + 2 * patience;
  }

  if (!kept.empty())
    return kept;
  if (fallback)
    return std::vector<Input>{std::move(*fallback)};
  return llvm::createStringError(
      llvm::formatv("the arguments exceed the limit of {0} elements",
                    maxElements)
          .str());
}

llvm::Expected<std::vector<Input>> bufsmith::makeUpInputs(func::FuncOp entry) {
  if (entry.getNumArguments() == 0)
    return std::vector<Input>(1);
  for (auto [number, type] : llvm::enumerate(entry.getArgumentTypes()))
    if (!isRepresentable(type))
      return llvm::createStringError(
          llvm::formatv("no value can be made for argument {0} of type {1}",
                        number, type)
              .str());
  return Search(entry).run();
}
