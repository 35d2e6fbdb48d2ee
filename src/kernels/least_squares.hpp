// What gels needs besides QR, for any team.
#pragma once

#include "kernels/dense_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The first column of the n x n R that depends on those before it. With S being R with its columns scaled to
/// norm 1, this solves S^H y = e, choosing each |e(j)| = 1 so that y grows most. So |y(j)| is a lower bound
/// of the condition number of the first columns, and it shows cancellation that S's diagonal alone would
/// hide. The columns before `first` have passed already, and left their y, and `r` begins with column
/// `first`.
template <class T, class Team>
BASALT_INLINE Info first_dependent_column(const Team& team, const OperandView<T>& r, Index m, Index first,
                                          Index n, T* y) {
  using Real = RealOf<T>;
  constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  const Real tolerance = std::min(4 * static_cast<Real>(m) * epsilon, square_root(epsilon));
  for (Index j = first; j < n; ++j) {
    const OperandView<T> column = r.from(0, j - first);
    Real squares = squares_down(team, column, 0, j + 1, Real(1));
    const Real scale = SquaresScale<Real>::scale_for(squares);
    if (scale != 1) squares = squares_down(team, column, 0, j + 1, scale);
    const Real norm = square_root(squares);
    T negated = zero<T>();
    for (Index i = team.rank(); i < j; i += team.size())
      negated = minus_product(negated, conjugate_if(true, column(i, 0) * scale / norm), y[i]);
    negated = sum_over(team, negated);
    const Real size = square_root(squared_modulus(negated));
    const Real diagonal = real(column(j, 0)) * scale / norm;
    const bool is_independent = absolute(diagonal) > tolerance * (1 + size);
    if (!is_independent) return static_cast<Info>(j + 1);
    if (team.rank() == 0) y[j] = (size > epsilon ? negated + negated / size : T(Real(1))) / diagonal;
    team.sync();
  }
  return 0;
}

/// A column of A or B with an entry within this factor of overflow is divided by it. That is exact, but for
/// entries far below the column's rounding errors.
inline constexpr int headroom = 1 << 24;

/// Sets `is_huge[j]` for those columns, and leaves the rest.
template <class T, class Team>
BASALT_INLINE void find_huge_columns(const Team& team, const OperandView<T>& a, Index rows, Index columns,
                                     T* is_huge) {
  constexpr RealOf<T> most = std::numeric_limits<RealOf<T>>::max() / headroom;
  for_each_stored(team, a, rows, columns, [&](Index i, Index j) {
    if (magnitude(a.stored(i, j)) > most) is_huge[j] = T(RealOf<T>(1));
  });
}

template <class T>
BASALT_INLINE RealOf<T> scale_of_column(T is_huge) {
  return is_zero(is_huge) ? 1 : RealOf<T>(1) / headroom;
}

/// Whether any of so many flags is set.
template <class T, class Team>
BASALT_INLINE bool has_huge(const Team& team, const T* is_huge, Index count) {
  RealOf<T> found = 0;
  for (Index j = team.rank(); j < count; j += team.size()) found += real(is_huge[j]);
  return sum_over(team, found) != 0;
}

/// One member of a gels. Its workspace at `tau` has a flag for each column of A and B, and then n more
/// values.
template <class T, class Team>
class GelsMember {
 public:
  BASALT_INLINE GelsMember(const Team& team, const DenseCall& call, Index member)
      : team_(team),
        problem_(call.problem),
        a_(call.a, member),
        b_(call.b, member),
        of_a_(call.tau.at<T>(member)),
        of_b_(of_a_ + problem_.n) {}

  BASALT_INLINE void find_huge(Index top, Index rows) const {
    find_huge_columns(team_, a_.from(top, 0), rows, problem_.n, of_a_);
    find_huge_columns(team_, b_.from(top, 0), rows, problem_.nrhs, of_b_);
  }

  /// A column's scale passes to its unknown, or with least norm to its equation.
  BASALT_INLINE void scale_down() const {
    if (!is_scaled()) return;
    multiply(a_, problem_.m, problem_.n, [&](Index /*i*/, Index j) { return scale_of_column(of_a_[j]); });
    multiply(b_, problem_.m, problem_.nrhs,
             [&](Index i, Index j) { return scale_of_row(i, has_least_norm()) * scale_of_column(of_b_[j]); });
  }

  /// Judges the rank, and makes R, X and the residual below X those of the caller's A and B.
  [[nodiscard]] BASALT_INLINE Info conclude() const {
    const Info info = first_dependent_column(team_, a_, problem_.m, 0, problem_.n, of_b_ + problem_.nrhs);
    const bool is_changed = is_scaled();
    if (is_changed)
      multiply(a_, problem_.n, problem_.n,
               [&](Index i, Index j) { return i <= j ? 1 / scale_of_column(of_a_[j]) : 1; });
    if (is_changed || info != 0) {
      multiply(b_, problem_.m, problem_.nrhs, [&](Index i, Index j) {
        return info != 0 ? not_a_number<RealOf<T>>()
                         : scale_of_row(i, !has_least_norm()) / scale_of_column(of_b_[j]);
      });
    }
    return info;
  }

 private:
  [[nodiscard]] BASALT_INLINE bool has_least_norm() const { return problem_.op != Op::NoTrans; }
  [[nodiscard]] BASALT_INLINE bool is_scaled() const {
    return has_huge(team_, of_a_, problem_.n + problem_.nrhs);
  }
  [[nodiscard]] BASALT_INLINE RealOf<T> scale_of_row(Index i, bool follows_a) const {
    return follows_a && i < problem_.n ? scale_of_column(of_a_[i]) : 1;
  }

  template <class Factor>
  BASALT_INLINE void multiply(const OperandView<T>& matrix, Index rows, Index columns,
                              const Factor& factor) const {
    for_each_stored(team_, matrix, rows, columns,
                    [&](Index i, Index j) { matrix.stored(i, j) = matrix.stored(i, j) * factor(i, j); });
  }

  const Team& team_;
  const Problem& problem_;
  OperandView<T> a_;
  OperandView<T> b_;
  T* of_a_;
  T* of_b_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
