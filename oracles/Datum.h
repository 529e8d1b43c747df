// Concrete values as they enter and leave a program, whichever engine runs it.

#ifndef BUFSMITH_ORACLES_DATUM_H
#define BUFSMITH_ORACLES_DATUM_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace bufsmith {

/// One integer, index (64 bits) or float (its bit pattern).
struct Element {
  llvm::APInt bits;
  /// For floats: how far a right answer may lie from this one, given rounding,
  /// reassociation and libm. Zero when every step was exact.
  float tolerance = 0;
  /// False for uninitialised data and whatever was computed from it.
  bool defined = true;
};

/// A scalar, or the contents of a tensor, memref or vector in row-major order.
struct Datum {
  mlir::Type elementType;
  bool isShaped = false;
  llvm::SmallVector<int64_t, 4> shape;
  std::vector<Element> elements;

  /// A shaped datum whose elements are all undefined.
  static Datum undefined(mlir::Type elementType, llvm::ArrayRef<int64_t> shape);

  /// Reads an attribute of an `INPUT` line as an argument of `type`. A dense
  /// tensor attribute serves for a tensor, a memref or a vector.
  static llvm::Expected<Datum> fromAttribute(mlir::Attribute attribute,
                                             mlir::Type type);
  /// The inverse of `fromAttribute`. Undefined elements become zero.
  mlir::TypedAttr toAttribute() const;

  /// Text for people, such as "[[1, 2], [3, ?]]", cut short when long.
  std::string str() const;
};

/// The arguments of one run of an entry.
using Input = std::vector<Datum>;

inline bool isBufferLike(mlir::Type type) {
  return mlir::isa<mlir::TensorType, mlir::BaseMemRefType>(type);
}

/// Whether a `Datum` can hold values of `type`.
bool isRepresentable(mlir::Type type);

/// The width of `Element::bits` for an integer, index or float type.
unsigned getBitWidth(mlir::Type elementType);

/// The number that `element` holds as a value of the float type `type`.
double toDouble(const Element &element, mlir::Type type);

/// Text for people, such as "-3", "0.5" or "?".
std::string toString(const Element &element, mlir::Type type);

/// Whether `type` has no strides written out, and the identity layout. MLIR's
/// own test is slow on a strided one, of which it first makes an affine map.
inline bool hasDefaultLayout(mlir::MemRefType type) {
  return !mlir::isa<mlir::StridedLayoutAttr>(type.getLayout()) &&
         type.getLayout().isIdentity();
}

/// Where a memref argument's elements lie in its allocation, in elements.
struct Placement {
  int64_t offset = 0;
  llvm::SmallVector<int64_t, 4> strides;
  int64_t allocationSize = 0;
};

/// Places `shape` as the layout of `type` allows. With `scatter`, a dynamic
/// offset is not zero and dynamic strides leave gaps. Fails on a layout that is
/// not strided or that makes elements overlap.
mlir::FailureOr<Placement> place(mlir::BaseMemRefType type,
                                 llvm::ArrayRef<int64_t> shape, bool scatter);

} // namespace bufsmith

#endif // BUFSMITH_ORACLES_DATUM_H
