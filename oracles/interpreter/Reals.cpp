// Computes in `double`, rounds to the result's type, and bounds the error by
// evaluating at the extremes of the operands.

#include "oracles/interpreter/Reals.h"

#include "oracles/interpreter/View.h"

#include <array>
#include <cmath>
#include <limits>

using namespace mlir;

namespace bufsmith::interpreter {

constexpr double infinity = std::numeric_limits<double>::infinity();

double decodeReal(const Element &element, Type type) {
  if (isa<Float32Type>(type))
    return element.bits.bitsToFloat();
  if (isa<Float64Type>(type))
    return element.bits.bitsToDouble();
  return toDouble(element, type);
}

static APInt roundTo(Type type, double value) {
  if (isa<Float32Type>(type))
    return APInt::floatToBits(static_cast<float>(value));
  if (isa<Float64Type>(type))
    return APInt::doubleToBits(value);
  const llvm::fltSemantics &format = cast<FloatType>(type).getFloatSemantics();
  // `APFloat` stops the process on a value that a format has no room for.
  if ((std::isnan(value) && !APFloat::semanticsHasNaN(format)) ||
      (std::signbit(value) && !APFloat::semanticsHasSignedRepr(format)))
    value = 1;
  APFloat real(value);
  bool losesInfo = false;
  real.convert(format, APFloat::rmNearestTiesToEven, &losesInfo);
  return real.bitcastToAPInt();
}

/// An upper bound on the gap between floats of `type` near `magnitude`.
static double getUlp(Type type, double magnitude) {
  if (isa<Float32Type>(type))
    return std::max(magnitude * 0x1p-23, 0x1p-126);
  const llvm::fltSemantics &format = cast<FloatType>(type).getFloatSemantics();
  int precision = std::min(APFloat::semanticsPrecision(format), 53U);
  return std::max(std::ldexp(magnitude, 1 - precision),
                  std::ldexp(1.0, APFloat::semanticsMinExponent(format)));
}

/// Rounds up, so that a tiny error does not pass for none.
static float toTolerance(double error) {
  if (!(error < std::numeric_limits<float>::max()))
    return infinity;
  return std::max(static_cast<float>(error * (1 + 0x1p-22)),
                  error > 0 ? std::numeric_limits<float>::min() : 0);
}

Element encodeReal(double value, Type type) {
  return getReals().convert({{APInt::doubleToBits(value)}},
                            Float64Type::get(type.getContext()), type);
}

/// How far the value may move from `center` within the operands' tolerances.
static double findSpread(const RealFunction &function, const double *x,
                         ArrayRef<Element> operands, double center) {
  double tolerances[3] = {};
  for (auto [number, operand] : llvm::enumerate(operands))
    tolerances[number] = operand.tolerance;
  if (function.isIrregular && function.isIrregular(x, tolerances))
    return infinity;
  double spread = 0;
  for (unsigned corner = 0; corner < 1U << operands.size(); ++corner) {
    double moved[3];
    for (unsigned i = 0; i < 3; ++i)
      moved[i] = x[i] + (corner >> i & 1 ? tolerances[i] : -tolerances[i]);
    double value = function.value(moved);
    if (value == center || (std::isnan(value) && std::isnan(center)))
      continue;
    if (!std::isfinite(value - center))
      return infinity;
    spread = std::max(spread, std::abs(value - center));
  }
  return spread;
}

/// Whether a sum of such terms is exact in any order: they are small integers,
/// or still smaller multiples of a simple fraction.
static bool areCoarse(ArrayRef<double> terms, double largest, Type type) {
  double ulp = getUlp(type, largest);
  return llvm::count(terms, 0.0) + 1 >= llvm::size(terms) ||
         llvm::any_of(std::array{1.0, 256.0}, [&](double scale) {
           return ulp * scale <= 2 && llvm::all_of(terms, [&](double term) {
                    return std::trunc(term * scale) == term * scale;
                  });
         });
}

Element RealFunction::operator()(ArrayRef<Element> operands, Type operandType,
                                 Type resultType) const {
  double x[3] = {};
  float widestTolerance = 0;
  bool allFinite = true;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].defined)
      return makeUndefined(resultType);
    x[i] = decodeReal(operands[i], operandType);
    widestTolerance = std::max(widestTolerance, operands[i].tolerance);
    allFinite &= std::isfinite(x[i]);
  }
  double wide = value(x);
  Element result{roundTo(resultType, wide)};
  double rounded = decodeReal(result, resultType);

  double error = 0;
  if (widestTolerance > 0)
    error = std::isinf(widestTolerance) ? infinity
                                        : findSpread(*this, x, operands, wide);
  if (!std::isfinite(wide) || !std::isfinite(rounded)) {
    // Another order of evaluation may avoid an overflow.
    bool isRoundingFault = std::isfinite(wide) != std::isfinite(rounded);
    if (isRoundingFault || (allFinite && std::isinf(wide) &&
                            std::max(std::abs(x[0]), std::abs(x[1])) > 1))
      error = infinity;
  } else {
    double largest = std::abs(wide);
    for (size_t i = 0; isSum && i < operands.size(); ++i)
      largest = std::max(largest, std::abs(x[i]));
    if (rounded != wide || operands[0].bits.getBitWidth() > 64 ||
        (isExact && (widestTolerance > 0 || !isExact(x, wide))) ||
        (isSum && !areCoarse({x, operands.size()}, largest, resultType)))
      error += ulps * getUlp(resultType, largest + error);
  }
  result.tolerance = toTolerance(error);
  return result;
}

static bool isExactSum(double left, double right, double sum) {
  return sum - left == right && sum - right == left;
}

/// The order of minimum and maximum, in which -0 comes before 0.
static bool precedes(double left, double right) {
  return left == right ? std::signbit(left) && !std::signbit(right)
                       : left < right;
}

static Reals makeReals() {
  using X = const double *;
  Reals reals;
  reals.add = {[](X x) { return x[0] + x[1]; },
               [](X x, double r) { return isExactSum(x[0], x[1], r); }};
  reals.subtract = {[](X x) { return x[0] - x[1]; },
                    [](X x, double r) { return isExactSum(x[0], -x[1], r); }};
  reals.multiply = {
      [](X x) { return x[0] * x[1]; },
      [](X x, double r) { return std::fma(x[0], x[1], -r) == 0; }};
  reals.divide = {[](X x) { return x[0] / x[1]; },
                  [](X x, double r) { return std::fma(r, x[1], -x[0]) == 0; }};
  reals.divide.isIrregular = [](X x, X tolerances) {
    return tolerances[1] >= std::abs(x[1]);
  };
  reals.multiplyAdd = {[](X x) { return std::fma(x[0], x[1], x[2]); },
                       [](X x, double r) {
                         double product = x[0] * x[1];
                         return std::fma(x[0], x[1], -product) == 0 &&
                                isExactSum(product, x[2], r);
                       }};
  reals.add.isSum = reals.subtract.isSum = reals.multiplyAdd.isSum = true;
  reals.convert = {[](X x) { return x[0]; }, [](X, double) { return true; }};
  reals.minimum = {[](X x) {
    return std::isunordered(x[0], x[1]) ? NAN : std::min(x[0], x[1], precedes);
  }};
  reals.maximum = {[](X x) {
    return std::isunordered(x[0], x[1]) ? NAN : std::max(x[0], x[1], precedes);
  }};
  reals.minNumber = {[](X x) {
    return std::isnan(x[0]) ? x[1] : std::min(x[0], x[1], precedes);
  }};
  reals.maxNumber = {[](X x) {
    return std::isnan(x[0]) ? x[1] : std::max(x[0], x[1], precedes);
  }};
  return reals;
}

const Reals &getReals() {
  static const Reals reals = makeReals();
  return reals;
}

static RealFunction fromLibm(std::function<double(const double *)> value) {
  constexpr double libmUlps = 8;
  return {std::move(value), [](const double *, double) { return false; },
          libmUlps};
}

RealFunction approximate(double (*function)(double)) {
  return fromLibm([function](const double *x) { return function(x[0]); });
}

RealFunction approximateIrregular(std::function<double(const double *)> value) {
  RealFunction function = fromLibm(std::move(value));
  function.isIrregular = [](const double *x, const double *tolerances) {
    return llvm::any_of(llvm::seq(3), [&](int i) {
      return tolerances[i] > std::min(std::abs(x[i]), 1.0) / 64;
    });
  };
  return function;
}

} // namespace bufsmith::interpreter
