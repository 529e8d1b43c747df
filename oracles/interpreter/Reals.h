// Float arithmetic that tracks how far another right answer may lie.

#ifndef BUFSMITH_ORACLES_INTERPRETER_REALS_H
#define BUFSMITH_ORACLES_INTERPRETER_REALS_H

#include "oracles/Datum.h"

#include <functional>

namespace bufsmith::interpreter {

/// A function of up to three floats.
struct RealFunction {
  std::function<double(const double *x)> value;
  /// Whether `result` is the true value. Null for a function that never rounds.
  bool (*isExact)(const double *x, double result) = nullptr;
  /// The error of an inexact result, in units in the last place.
  double ulps = 2;
  /// Whether the operands, give or take `tolerances`, may hide a pole or a
  /// turning point between their extremes. Null if they never do.
  bool (*isIrregular)(const double *x, const double *tolerances) = nullptr;

  /// It adds its operands, so another order of terms could round at the scale
  /// of the largest, however small the result.
  bool isSum = false;

  /// An undefined operand gives an undefined result.
  Element operator()(llvm::ArrayRef<Element> operands, mlir::Type operandType,
                     mlir::Type resultType) const;
  Element operator()(llvm::ArrayRef<Element> operands, mlir::Type type) const {
    return (*this)(operands, type, type);
  }
};

/// The functions that several dialects need.
struct Reals {
  RealFunction add, subtract, multiply, divide, multiplyAdd, convert;
  /// These give NaN if either operand is NaN.
  RealFunction minimum, maximum;
  /// These prefer a number to NaN.
  RealFunction minNumber, maxNumber;
};
const Reals &getReals();

/// A monotonic function that libm computes to within a few ulps.
RealFunction approximate(double (*function)(double));
/// The same for a function with poles or turning points.
RealFunction approximateIrregular(std::function<double(const double *)> value);

/// The number that `element` holds. Quicker than `toDouble`.
double decodeReal(const Element &element, mlir::Type type);
/// `value` as a float of `type`, with a tolerance if it had to be rounded.
Element encodeReal(double value, mlir::Type type);

} // namespace bufsmith::interpreter

#endif // BUFSMITH_ORACLES_INTERPRETER_REALS_H
