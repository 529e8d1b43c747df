#include "generators/Form.h"

using namespace bufsmith;
using namespace mlir;

Type Form::getType() const {
  if (!isShaped())
    return element;
  SmallVector<int64_t, 4> shape;
  for (const Dim &dim : dims)
    shape.push_back(dim.isDynamic ? ShapedType::kDynamic : dim.size[0]);
  if (isTensor())
    return RankedTensorType::get(shape, element);
  if (!isStrided)
    return MemRefType::get(shape, element);
  SmallVector<int64_t, 4> strides(getRank(), ShapedType::kDynamic);
  return MemRefType::get(shape, element,
                         StridedLayoutAttr::get(element.getContext(),
                                                ShapedType::kDynamic, strides));
}

PerInput Form::getNumElements() const {
  PerInput count = 1;
  for (const Dim &dim : dims)
    count = count * dim.size;
  return count;
}

bool Form::isStatic() const {
  return llvm::none_of(dims, [](const Dim &dim) { return dim.isDynamic; });
}

Form Form::withDims(Dims newDims) const {
  return {kind, element, std::move(newDims), isStrided, isFrozen};
}

Form Form::withElement(Type newElement) const {
  return {kind, newElement, dims, isStrided, isFrozen};
}

Form Form::asBuffer(bool strided) const {
  return {Kind::Buffer, element, dims, strided, isFrozen};
}
