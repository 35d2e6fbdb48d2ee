// A thread's share of C. All its loads start before the first is used.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "gpu/blas/product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// The entries of C in some rows and in the columns `column(0)` to `column(Columns - 1)`.
template <class T, int Rows, int Columns>
class Results {
  static_assert(Rows * Columns <= 32);

 public:
  /// Starts loading their old values.
  template <Family Served, class Column>
  BASALT_DEVICE Results(const Product<T, Served>& product, const Lines& rows, const Column& column)
      : alpha_(product.alpha), beta_(product.beta), row_step_(rows.spacing * product.c.row_step) {
    const Problem& problem = product.problem;
    const bool in_lower = is_rank_k(problem.routine) && problem.uplo == Uplo::Lower;
    const bool in_upper = is_rank_k(problem.routine) && problem.uplo == Uplo::Upper;
    BASALT_UNROLL
    for (int c = 0; c < Columns; ++c) {
      const int j = column(c);
      const int first = in_lower ? j : 0;
      const int end = j < product.n() ? (in_upper ? j + 1 : rows.end) : 0;
      tops_[c] = &product.c.stored(rows.first, j);
      BASALT_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const bool is_written = rows[r] >= first && rows[r] < end;
        if (is_written) written_ |= bit(r, c);
        if (is_complex<T> && problem.routine == Routine::Herk && rows[r] == j) real_ |= bit(r, c);
        old_[c][r] = is_written && !is_zero(beta_) ? entry(r, c) : zero<T>();
      }
    }
  }

  /// `sum(r, c)` is the entry of A B, or 0 where alpha is 0.
  template <class Sum>
  BASALT_DEVICE void store(const Sum& sum) const {
    BASALT_UNROLL
    for (int c = 0; c < Columns; ++c) {
      BASALT_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const T result = plus_scaled(plus_scaled(zero<T>(), alpha_, sum(r, c)), beta_, old_[c][r]);
        if ((written_ & bit(r, c)) != 0) entry(r, c) = (real_ & bit(r, c)) != 0 ? real_part(result) : result;
      }
    }
  }

 private:
  static BASALT_DEVICE std::uint32_t bit(int r, int c) { return std::uint32_t{1} << (r + c * Rows); }

  /// sum + scaled(factor, x). As one operation, it cannot be split to wait for an old value before the sum.
  static BASALT_DEVICE T plus_scaled(T sum, T factor, T x) {
    if constexpr (is_complex<T>) {
      sum = T(std::fma(factor.re, x.re, sum.re), std::fma(factor.re, x.im, sum.im));
      if (factor.im == 0) return sum;
      return T(std::fma(-factor.im, x.im, sum.re), std::fma(factor.im, x.re, sum.im));
    } else {
      return std::fma(factor, x, sum);
    }
  }

  [[nodiscard]] BASALT_DEVICE T& entry(int r, int c) const {
    T* address = tops_[c] + r * row_step_;
    BASALT_ASSUME_GLOBAL(address);
    return *address;
  }

  T alpha_;
  T beta_;
  Index row_step_;
  std::uint32_t written_ = 0;
  std::uint32_t real_ = 0;
  std::array<T*, Columns> tops_;
  std::array<std::array<T, Rows>, Columns> old_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
