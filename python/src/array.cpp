#include "array.hpp"

#include <functional>
#include <ranges>

namespace basalt::python {
namespace {

Entry entry_of(nb::dlpack::dtype dtype) {
  for (const Entry entry :
       {Entry::Double, Entry::Float, Entry::Int32, Entry::ComplexDouble, Entry::ComplexFloat}) {
    if (dtype == dtype_of(entry)) return entry;
  }
  throw nb::type_error("the array library has exported a type that Basalt does not take");
}

/// The lowest address of a tensor, and the first beyond it.
std::pair<std::intptr_t, std::intptr_t> extent(const Tensor& tensor) {
  const auto bytes = static_cast<Index>(tensor.itemsize());
  auto low = reinterpret_cast<std::intptr_t>(tensor.data());
  auto high = low + bytes;
  for (std::size_t d = 0; d < tensor.ndim(); ++d)
    (tensor.stride(d) < 0 ? low : high) += (tensor.shape_ptr()[d] - 1) * tensor.stride(d) * bytes;
  return {low, high};
}

}  // namespace

nb::dlpack::dtype dtype_of(Entry entry) {
  using enum nb::dlpack::dtype_code;
  const auto code = entry == Entry::Int32 ? Int : is_complex(entry) ? Complex : Float;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * bytes_of(entry)), 1};
}

Index product(const Shape& shape) { return std::ranges::fold_left(shape, Index{1}, std::multiplies()); }

nb::tuple to_tuple(const Shape& shape) {
  const auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(shape)));
  for (Index d = 0; d < std::ssize(shape); ++d)
    PyTuple_SetItem(tuple.ptr(), d, nb::int_(shape[d]).release().ptr());
  return tuple;
}

Array::Array(std::string_view name, nb::object object, Tensor tensor, Member member)
    : name(name), object(std::move(object)), tensor(std::move(tensor)), member(member) {
  const Tensor& held = this->tensor;
  const std::size_t leading = held.ndim() - static_cast<std::size_t>(member);
  batch.assign(held.shape_ptr(), held.shape_ptr() + leading);
  steps.assign(held.stride_ptr(), held.stride_ptr() + leading);
  matrix = {static_cast<std::byte*>(const_cast<void*>(held.data())), entry_of(held.dtype()), 1, 1, 1, 1, 1};
  if (member != Member::Scalar) {
    matrix.rows = held.shape_ptr()[leading];
    matrix.row_step = held.stride(leading);
  }
  if (member == Member::Matrix) {
    matrix.columns = held.shape_ptr()[leading + 1];
    matrix.column_step = held.stride(leading + 1);
  }
}

Array::Array(Shape batch, const Operand& first) : matrix(first), batch(std::move(batch)), steps(this->batch) {
  Index step = first.rows * first.columns;
  for (Index& entry : steps | std::views::reverse) step *= std::exchange(entry, step);
}

Index Array::step_in(const Shape& shape, std::size_t dimension) const {
  const std::size_t missing = shape.size() - batch.size();
  return dimension < missing || batch[dimension - missing] == 1 ? 0 : steps[dimension - missing];
}

Operand Array::over(const Shape& shape) const {
  Operand operand = matrix;
  operand.count = product(shape);
  for (std::size_t d = 0; d < shape.size(); ++d) operand.leading.append(shape[d], step_in(shape, d));
  return operand;
}

Operand Array::over(const Shape& shape, const std::vector<std::size_t>& order) const {
  Operand operand = matrix;
  operand.count = product(shape);
  for (const std::size_t d : order) operand.leading.append(shape[d], step_in(shape, d));
  return operand;
}

Shape Array::distinct(const Shape& shape) const {
  Shape sizes = shape;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    if (step_in(shape, d) == 0) sizes[d] = std::min<Index>(shape[d], 1);
  }
  return sizes;
}

Array Array::reduced(const Shape& shape) const {
  Array fewer = *this;
  fewer.batch = shape;
  fewer.steps.resize(shape.size());
  for (std::size_t d = 0; d < shape.size(); ++d) fewer.steps[d] = step_in(shape, d);
  fewer.is_expendable = false;
  return fewer;
}

Array Array::transposed() const {
  Array turned = *this;
  turned.matrix = matrix.transposed();
  turned.is_transposed = !is_transposed;
  return turned;
}

bool Array::may_overlap(const Array& other) const {
  const auto [low, high] = extent(tensor);
  const auto [other_low, other_high] = extent(other.tensor);
  return low < other_high && other_low < high;
}

}  // namespace basalt::python
