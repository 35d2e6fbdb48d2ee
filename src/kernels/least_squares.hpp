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

/// Norms and sums of entries that are within this factor of overflow may overflow.
inline constexpr int headroom = 1 << 24;

/// Whether any of this thread's share of the entries is.
template <class T, class Team>
BASALT_INLINE bool lacks_headroom(const Team& team, const OperandView<T>& a, Index rows, Index columns) {
  constexpr RealOf<T> most = std::numeric_limits<RealOf<T>>::max() / headroom;
  int found = 0;
  const auto look = [&](Index i, Index j) { found |= magnitude(a.stored(i, j)) > most ? 1 : 0; };
  for_each_stored(team, a, rows, columns, look);
  return found != 0;
}

template <class T, class Team, class Factor>
BASALT_INLINE void rescale(const Team& team, const OperandView<T>& a, Index rows, Index columns,
                           const Factor& factor) {
  for_each_stored(team, a, rows, columns,
                  [&](Index i, Index j) { a.stored(i, j) = a.stored(i, j) * factor(i, j); });
}

/// Returns what the matrix was multiplied by.
template <class T, class Team>
BASALT_INLINE RealOf<T> make_headroom(const Team& team, const OperandView<T>& a, Index rows, Index columns) {
  using Real = RealOf<T>;
  if (sum_over(team, Real(lacks_headroom(team, a, rows, columns) ? 1 : 0)) == 0) return 1;
  rescale(team, a, rows, columns, [](Index /*i*/, Index /*j*/) { return Real(1) / headroom; });
  return Real(1) / headroom;
}

/// Makes R, X and the residual below X those of the caller's A and B.
template <class T, class Team>
BASALT_INLINE void undo_headroom(const Team& team, const DenseCall& call, Index member, RealOf<T> of_a,
                                 RealOf<T> of_b) {
  if (of_a == 1 && of_b == 1) return;
  const Problem& problem = call.problem;
  const Index unknowns = problem.op == Op::NoTrans ? problem.n : problem.m;
  rescale(team, OperandView<T>(call.a, member), problem.n, problem.n,
          [&](Index i, Index j) { return i <= j ? 1 / of_a : 1; });
  rescale(team, OperandView<T>(call.b, member), problem.m, problem.nrhs,
          [&](Index i, Index /*j*/) { return (i < unknowns ? of_a : 1) / of_b; });
}

/// Runs MakeHeadroom or ConcludeGels.
template <class T, class Team>
BASALT_INLINE void run_gels_step(const Team& team, Step step, const DenseCall& call, Index member) {
  const Problem& problem = call.problem;
  const OperandView<T> a(call.a, member);
  const OperandView<T> b(call.b, member);
  T* const scales = call.tau.at<T>(member);
  if (step == Step::MakeHeadroom) {
    const RealOf<T> of_a = make_headroom(team, a, problem.m, problem.n);
    const RealOf<T> of_b = make_headroom(team, b, problem.m, problem.nrhs);
    if (team.rank() == 0) scales[0] = T(of_a);
    if (team.rank() == 0) scales[1] = T(of_b);
    return;
  }
  const Info info = first_dependent_column(team, a, problem.m, 0, problem.n, scales + 2);
  if (team.rank() == 0) call.info[member] = info;
  team.sync();
  undo_headroom<T>(team, call, member, real(scales[0]), real(scales[1]));
  if (info == 0) return;
  for_each_stored(team, b, problem.m, problem.nrhs,
                  [&](Index i, Index j) { b.stored(i, j) = not_a_number<T>(); });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
