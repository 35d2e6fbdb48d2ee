// Backward errors of one member's band factors and solutions. Arrays have their least leading dimensions.
#pragma once

#include <basalt/types.hpp>
#include <basalt/variants.hpp>
#include <basalt/views.hpp>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "error.hpp"

namespace basalt::bench {

inline Index entry_offset(const Problem& problem, Index i, Index j) {
  return band_offset(i, j, problem.kl, problem.ku, band_rows(problem.kl, problem.ku));
}

/// ‖A − PLU‖₁ / ‖A‖₁, or NaN if `pivots` or `info` cannot belong to the factors.
template <Scalar T>
double factor_error(const Problem& problem, std::span<const T> a, std::span<const T> factors,
                    std::span<const Pivot> pivots, Info info) {
  const Index steps = std::min(problem.m, problem.n);
  const auto last_row = [&](Index j) { return std::min(j + problem.kl, problem.m - 1); };
  Index first_zero = 0;
  for (Index j = steps - 1; j >= 0; --j) {
    if (pivots[j] <= j || pivots[j] > last_row(j) + 1) return invalid_result;
    if (factors[entry_offset(problem, j, j)] == T{}) first_zero = j + 1;
  }
  if (info != first_zero) return invalid_result;

  double difference_norm = 0;
  double norm = 0;
  std::vector<Wide<T>> column(problem.m);
  for (Index j = 0; j < problem.n; ++j) {
    // Undoing the eliminations, last first, turns a column of U into a column of A.
    const Index top = std::max<Index>(0, j - problem.kl - problem.ku);
    for (Index i = top; i <= last_row(j); ++i)
      column[i] = i <= j ? factors[entry_offset(problem, i, j)] : T{};
    for (Index k = std::min(j, steps - 1); k >= top; --k) {
      const Wide<T> u = column[k];
      const T* multipliers = &factors[entry_offset(problem, k, k)];
      const Index last = last_row(k);
      for (Index i = k + 1; i <= last; ++i) column[i] += Wide<T>(multipliers[i - k]) * u;
      std::swap(column[k], column[pivots[k] - 1]);
    }
    double difference_sum = 0;
    double sum = 0;
    for (Index i = top; i <= last_row(j); ++i) {
      const Wide<T> entry = i >= j - problem.ku ? a[entry_offset(problem, i, j)] : T{};
      difference_sum += magnitude(entry - column[i]);
      sum += magnitude(entry);
    }
    difference_norm = larger(difference_norm, difference_sum);
    norm = larger(norm, sum);
  }
  return difference_norm == 0 ? 0 : difference_norm / norm;
}

/// The largest ‖b − op(A) x‖∞ / (‖op(A)‖∞ ‖x‖∞ + ‖b‖∞) of any right-hand side.
template <Scalar T>
double solution_error(const Problem& problem, std::span<const T> a, std::span<const T> b,
                      std::span<const T> x) {
  const Index n = problem.n;
  const bool transposed = problem.op != Op::NoTrans;
  const auto [below, above] =
      transposed ? std::pair(problem.ku, problem.kl) : std::pair(problem.kl, problem.ku);
  const auto entry = [&](Index i, Index j) {
    const Wide<T> value = a[transposed ? entry_offset(problem, j, i) : entry_offset(problem, i, j)];
    return problem.op == Op::ConjTrans ? conjugate(value) : value;
  };

  double error = 0;
  for (Index start = 0; start < n * problem.nrhs; start += n) {
    double residual_norm = 0;
    double a_norm = 0;
    double x_norm = 0;
    double b_norm = 0;
    for (Index i = 0; i < n; ++i) {
      Wide<T> residual = b[start + i];
      double row_sum = 0;
      for (Index j = std::max<Index>(0, i - below); j <= std::min(n - 1, i + above); ++j) {
        const Wide<T> value = entry(i, j);
        residual -= value * Wide<T>(x[start + j]);
        row_sum += magnitude(value);
      }
      residual_norm = larger(residual_norm, magnitude(residual));
      a_norm = larger(a_norm, row_sum);
      x_norm = larger(x_norm, magnitude(x[start + i]));
      b_norm = larger(b_norm, magnitude(b[start + i]));
    }
    if (residual_norm != 0) error = larger(error, residual_norm / (a_norm * x_norm + b_norm));
  }
  return error;
}

}  // namespace basalt::bench
