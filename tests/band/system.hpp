#pragma once

#include <basalt/views.hpp>

#include <algorithm>
#include <vector>

#include "support/matrix.hpp"

namespace basalt::test {

struct Shape {
  Index m = 0;
  Index n = 0;
  Index kl = 0;
  Index ku = 0;

  [[nodiscard]] Index steps() const { return std::min(m, n); }
  /// The rows that column j has: from `first_row` in A or `first_factor_row` in U, and before `end_row`.
  [[nodiscard]] Index first_row(Index j) const { return std::max<Index>(j - ku, 0); }
  [[nodiscard]] Index first_factor_row(Index j) const { return std::max<Index>(j - ku - kl, 0); }
  [[nodiscard]] Index end_row(Index j) const { return std::min(j + kl + 1, m); }
};

inline Shape square(Index n, Index kl, Index ku) { return {n, n, kl, ku}; }

/// One member of a batch: every argument of the band routines, before or after a call.
struct BandSystem {
  static constexpr std::int32_t unset = -77;

  /// A is zero. The corners and fill-in rows of its array hold `junk`.
  explicit BandSystem(const Shape& shape, Number junk = not_a_number)
      : shape(shape),
        ab(band_rows(shape.kl, shape.ku), shape.n, junk),
        pivots(shape.steps(), unset),
        b(shape.n, 0) {
    for_each_entry([this](Index i, Index j) { a(i, j) = 0; });
  }

  Number& a(Index i, Index j) { return ab(shape.kl + shape.ku + i - j, j); }
  [[nodiscard]] const Number& a(Index i, Index j) const { return ab(shape.kl + shape.ku + i - j, j); }

  template <class Function>
  void for_each_entry(const Function& function) const {
    for (Index j = 0; j < shape.n; ++j) {
      for (Index i = shape.first_row(j); i < shape.end_row(j); ++i) function(i, j);
    }
  }

  template <class Function>
  void for_each_factor_entry(const Function& function) const {
    for (Index j = 0; j < shape.n; ++j) {
      for (Index i = shape.first_factor_row(j); i < shape.end_row(j); ++i) function(i, j);
    }
  }

  Shape shape;
  Matrix ab;
  std::vector<Pivot> pivots;
  Matrix b;
  Info info = unset;
};

}  // namespace basalt::test
