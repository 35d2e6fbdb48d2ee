#include "band/oracle.hpp"

#include <utility>

#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

/// The most by which rounding changes an entry of column j, in elimination and in multiplying back.
double rounding_in_column(Precision precision, const BandSystem& system, const BandSystem& factors, Index j) {
  const Shape& shape = system.shape;
  double largest = 0;
  for (Index i = shape.first_row(j); i < shape.end_row(j); ++i) {
    largest = std::max(largest, magnitude(system.a(i, j)));
  }
  for (Index i = shape.first_factor_row(j); i < std::min(j + 1, shape.m); ++i) {
    largest = std::max(largest, magnitude(factors.a(i, j)));
  }
  const Index updates = j - shape.first_factor_row(j);
  return static_cast<double>(2 * updates + 8) * Arithmetic(precision).epsilon * largest;
}

void require_leading_pivots(Precision precision, const BandSystem& factors) {
  const Shape& shape = factors.shape;
  const double slack = 1 + 8 * Arithmetic(precision).epsilon;
  Index first_zero = 0;
  for (Index j = 0; j < shape.steps(); ++j) {
    const Number pivot = factors.a(j, j);
    if (first_zero == 0 && pivot == 0.0) first_zero = j + 1;
    for (Index i = j + 1; i < shape.end_row(j); ++i) {
      require(magnitude(factors.a(i, j) * pivot) <= slack * magnitude(pivot),
              "|L({}, {})| = {}, with a pivot of size {}", i, j, magnitude(factors.a(i, j)),
              magnitude(pivot));
    }
  }
  require(factors.info == first_zero, "info = {}, but U's diagonal gives {}", factors.info, first_zero);
}

}  // namespace

Matrix multiply(Op op, const BandSystem& system, const Matrix& x) {
  Matrix product(x.rows(), x.columns());
  for (Index rhs = 0; rhs < x.columns(); ++rhs) {
    system.for_each_entry([&](Index i, Index j) {
      const Number entry = op == Op::ConjTrans ? std::conj(system.a(i, j)) : system.a(i, j);
      if (op != Op::NoTrans) std::swap(i, j);
      product(i, rhs) += entry * x(j, rhs);
    });
  }
  return product;
}

void require_pivots_in_range(const BandSystem& factors) {
  for (Index j = 0; j < factors.shape.steps(); ++j) {
    const Pivot row = factors.pivots[j];
    require(j < row && row <= factors.shape.end_row(j), "ipiv[{}] = {} is out of range", j, row);
  }
}

void require_factors(Precision precision, const BandSystem& system, const BandSystem& factors) {
  require_pivots_in_range(factors);
  require_leading_pivots(precision, factors);
  const Shape& shape = system.shape;
  std::vector<Number> column(shape.m);
  for (Index j = 0; j < shape.n; ++j) {
    const Index first = shape.first_factor_row(j);
    for (Index i = first; i < shape.end_row(j); ++i) column[i] = i <= j ? factors.a(i, j) : 0;
    for (Index step = std::min(j, shape.m - 1); step >= first; --step) {
      const Number known = column[step];
      for (Index i = step + 1; i < shape.end_row(step); ++i) column[i] += factors.a(i, step) * known;
      std::swap(column[step], column[factors.pivots[step] - 1]);
    }
    const double allowed = rounding_in_column(precision, system, factors, j);
    for (Index i = first; i < shape.end_row(j); ++i) {
      const double error = magnitude(i < shape.first_row(j) ? column[i] : column[i] - system.a(i, j));
      require(error <= allowed && std::isfinite(error), "P L U misses A({}, {}) by {:.3g}, more than {:.3g}",
              i, j, error, allowed);
    }
  }
}

void require_lapack_pivots(Precision precision, const BandSystem& system, const BandSystem& factors,
                           const BandSystem& lapack_factors) {
  const auto [ours, lapacks] = std::ranges::mismatch(factors.pivots, lapack_factors.pivots);
  if (ours == factors.pivots.end()) return;
  // LAPACK's multiplier for the row that we chose says how far that row fell short.
  const Index j = ours - factors.pivots.begin();
  const Index row_after_swap = (*ours - 1 == j ? *lapacks : *ours) - 1;
  const Number pivot = lapack_factors.a(j, j);
  const double shortfall = magnitude(pivot) - magnitude(lapack_factors.a(row_after_swap, j) * pivot);
  require(shortfall <= rounding_in_column(precision, system, lapack_factors, j),
          "ipiv[{}] = {}, but LAPACK's is {}, whose entry is larger by {:.3g}", j, *ours, *lapacks,
          shortfall);
}

void require_equal_factors(const BandSystem& expected, const BandSystem& factors) {
  for (Index j = 0; j < expected.shape.steps(); ++j) {
    require(factors.pivots[j] == expected.pivots[j], "ipiv[{}] = {}, not {}", j, factors.pivots[j],
            expected.pivots[j]);
  }
  expected.for_each_factor_entry([&](Index i, Index j) {
    const Number found = factors.a(i, j);
    const Number wanted = expected.a(i, j);
    require(found == wanted, "LU({}, {}) = ({}, {}), not ({}, {})", i, j, found.real(), found.imag(),
            wanted.real(), wanted.imag());
  });
  require(factors.info == expected.info, "info = {}, not {}", factors.info, expected.info);
}

void require_solution(Precision precision, Op op, const BandSystem& system, const Matrix& x) {
  constexpr double threshold = 30;
  std::vector<double> sums(x.rows());
  system.for_each_entry(
      [&](Index i, Index j) { sums[op == Op::NoTrans ? j : i] += magnitude(system.a(i, j)); });
  const double unit = std::ranges::max(sums) * Arithmetic(precision).epsilon / 2;
  const Matrix product = multiply(op, system, x);
  for (Index rhs = 0; rhs < x.columns(); ++rhs) {
    double residual = 0;
    double size = 0;
    for (Index i = 0; i < x.rows(); ++i) {
      residual += magnitude(product(i, rhs) - system.b(i, rhs));
      size += magnitude(x(i, rhs));
    }
    require(std::isfinite(size) && residual <= threshold * unit * size,
            "right-hand side {} has a residual of {:.3g} roundings", rhs, residual / (unit * size));
  }
}

void require_all_nan(const Matrix& x) {
  const auto is_nan = [](Number entry) { return std::isnan(entry.real()); };
  require(std::ranges::all_of(x.entries(), is_nan), "a failed member's solution is not all NaN");
}

bool identical(const BandSystem& x, const BandSystem& y) {
  bool same = x.info == y.info && x.pivots == y.pivots && identical(x.b, y.b);
  x.for_each_factor_entry([&](Index i, Index j) { same = same && identical(x.a(i, j), y.a(i, j)); });
  return same;
}

}  // namespace basalt::test
