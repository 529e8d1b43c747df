// Types together with their run-time sizes. The generator knows every size for
// every input, which is what keeps programs in bounds.

#ifndef BUFSMITH_GENERATORS_FORM_H
#define BUFSMITH_GENERATORS_FORM_H

#include "mlir/IR/BuiltinTypes.h"

#include <array>

namespace bufsmith {

constexpr unsigned numInputs = 4;

/// A small number that may differ from one input of the program to the next.
class PerInput {
public:
  PerInput(int64_t all = 0) { values.fill(all); }

  /// Calls `compute` with the number of each input.
  template <typename Compute>
  static PerInput from(Compute compute) {
    PerInput result;
    for (unsigned input = 0; input < numInputs; ++input)
      result.values[input] = compute(input);
    return result;
  }

  int64_t operator[](unsigned input) const { return values[input]; }
  int64_t min() const { return *llvm::min_element(values); }
  int64_t max() const { return *llvm::max_element(values); }
  bool isUniform() const { return min() == max(); }
  bool isAtMost(PerInput other) const { return (other - *this).min() >= 0; }
  PerInput atMost(PerInput limit) const {
    return from([&](unsigned i) { return std::min((*this)[i], limit[i]); });
  }
  PerInput atLeast(PerInput limit) const {
    return from([&](unsigned i) { return std::max((*this)[i], limit[i]); });
  }

  bool operator==(const PerInput &) const = default;
  friend PerInput operator+(PerInput x, PerInput y) {
    return from([&](unsigned i) { return x[i] + y[i]; });
  }
  friend PerInput operator-(PerInput x, PerInput y) {
    return from([&](unsigned i) { return x[i] - y[i]; });
  }
  friend PerInput operator*(PerInput x, PerInput y) {
    return from([&](unsigned i) { return x[i] * y[i]; });
  }
  friend PerInput operator/(PerInput x, PerInput y) {
    return from([&](unsigned i) { return x[i] / y[i]; });
  }

private:
  std::array<int32_t, numInputs> values;
};

struct Dim {
  Dim(PerInput size, bool isDynamic = false)
      : size(size), isDynamic(isDynamic || !size.isUniform()) {}
  bool operator==(const Dim &) const = default;

  PerInput size;
  bool isDynamic;
};

using Dims = llvm::SmallVector<Dim, 4>;

/// Values of one form can stand in for each other anywhere.
struct Form {
  enum class Kind { Scalar, Tensor, Buffer };

  static Form scalar(mlir::Type type) { return {Kind::Scalar, type}; }
  static Form tensor(mlir::Type element, Dims dims) {
    return {Kind::Tensor, element, std::move(dims)};
  }

  mlir::Type getType() const;
  unsigned getRank() const { return dims.size(); }
  PerInput getNumElements() const;
  bool isShaped() const { return kind != Kind::Scalar; }
  bool isTensor() const { return kind == Kind::Tensor; }
  bool isBuffer() const { return kind == Kind::Buffer; }
  bool isStatic() const;
  /// Shaped, with an element on every input.
  bool hasElements() const { return isShaped() && getNumElements().min() > 0; }

  Form withDims(Dims newDims) const;
  Form withElement(mlir::Type newElement) const;
  /// The buffer of the same shape.
  Form asBuffer(bool strided = false) const;
  bool operator==(const Form &) const = default;

  Kind kind = Kind::Scalar;
  mlir::Type element;
  Dims dims;
  /// A buffer whose offset and strides are dynamic. Others are contiguous.
  bool isStrided = false;
  /// A buffer that is never written once it is filled, so that a copy of it
  /// cannot be told from an alias.
  bool isFrozen = false;
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_FORM_H
