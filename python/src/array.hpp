// An array of a Python library, seen as a batch of matrices.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <string_view>
#include <vector>

#include "operand.hpp"

namespace basalt::python {

namespace nb = nanobind;

using Shape = std::vector<Index>;
using Tensor = nb::ndarray<nb::ro>;

Index product(const Shape& shape);
nb::tuple to_tuple(const Shape& shape);

/// What a member is. A vector counts as one column.
enum class Member : char { Scalar, Vector, Matrix };

struct Array {
  /// An array whose last dimensions are those of a `member`, and which has at least that many.
  Array(std::string_view name, nb::object object, Tensor tensor, Member member);
  /// Members that lie back to back in memory that Python never sees.
  Array(Shape batch, const Operand& first);

  /// Its members, repeated to fill a batch that its own broadcasts to.
  [[nodiscard]] Operand over(const Shape& shape) const;
  /// As `over`, but counting through the batch's dimensions in another order.
  [[nodiscard]] Operand over(const Shape& shape, const std::vector<std::size_t>& order) const;
  /// `shape`, with 1 for the dimensions along which all members are the same.
  [[nodiscard]] Shape distinct(const Shape& shape) const;
  /// The same memory with fewer members: `shape` comes from `distinct`.
  [[nodiscard]] Array reduced(const Shape& shape) const;
  [[nodiscard]] Array transposed() const;
  [[nodiscard]] bool may_overlap(const Array& other) const;

  std::string_view name;
  nb::object object;
  Tensor tensor;
  Member member = Member::Matrix;
  /// The first member.
  Operand matrix;
  Shape batch;
  Shape steps;
  /// Whether the caller lets it be overwritten.
  bool is_expendable = false;
  /// Whether `object` has the last two dimensions the other way round.
  bool is_transposed = false;

 private:
  [[nodiscard]] Index step_in(const Shape& shape, std::size_t dimension) const;
};

nb::dlpack::dtype dtype_of(Entry entry);

}  // namespace basalt::python
