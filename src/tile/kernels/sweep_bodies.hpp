// Each sweep has a number of `shares`, and a body that runs one of them on a team.
#pragma once

#include "kernels/dense_steps.hpp"
#include "tile/kernels/sweep.hpp"

namespace basalt::tile {
inline namespace BASALT_TARGET {

/// A rectangle of a block.
struct Patch {
  static constexpr Index side = 64;

  Index top;
  Index left;
  Index rows;
  Index columns;

  static BASALT_INLINE Index along(Index size) { return (size + side - 1) / side; }
  static BASALT_INLINE Index count(const Entries& of) { return along(of.rows) * along(of.columns); }

  BASALT_INLINE Patch(const Entries& of, Index number)
      : top(number % along(of.rows) * side),
        left(number / along(of.rows) * side),
        rows(std::min(of.rows - top, Index{side})),
        columns(std::min(of.columns - left, Index{side})) {}
};

BASALT_INLINE bool is_given(const Entries& of, Index i, Index j) {
  if (of.structure == Structure::General) return true;
  return i == j ? of.structure != Structure::UnitTriangular : in_triangle(of.uplo, i, j);
}

/// What entry (i, j) counts as.
template <class T>
BASALT_INLINE T value_at(const Entries& of, const OperandView<T>& view, Index i, Index j) {
  const bool is_hermitian = of.structure == Structure::Hermitian;
  if (is_given(of, i, j)) return is_hermitian && i == j ? real_part(view(i, j)) : view(i, j);
  if (is_hermitian || of.structure == Structure::Symmetric) return conjugate_if(is_hermitian, view(j, i));
  return T(RealOf<T>(i == j ? 1 : 0));
}

/// Sets the given entries of one patch to `entry(i, j)`.
template <class T, class Team, class Entry>
BASALT_INLINE void set_patch(const Team& team, const Entries& of, Index number, const Entry& entry) {
  const OperandView<T> b(of.operand, 0);
  const Patch patch(of, number);
  const auto set = [&](Index down, Index across) {
    const Index i = patch.top + down;
    const Index j = patch.left + across;
    if (!is_given(of, i, j)) return;
    const T value = conjugate_if(b.conjugate, entry(i, j));
    b.stored(i, j) = of.structure == Structure::Hermitian && i == j ? real_part(value) : value;
  };
  for_each_stored(team, b, patch.rows, patch.columns, set);
}

template <class Kind>
  requires requires(Kind kind) { kind.b; }
BASALT_INLINE Index shares(const Kind& kind) {
  return Patch::count(kind.b);
}

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::Combine& job, Index share) {
  const OperandView<T> a(job.a.operand, 0);
  const OperandView<T> b(job.b.operand, 0);
  const T alpha = scalar_of<T>(job.alpha, 0);
  const T beta = scalar_of<T>(job.beta, 0);
  set_patch<T>(team, job.b, share, [&](Index i, Index j) {
    if (is_zero(alpha)) return is_zero(beta) ? zero<T>() : scaled(beta, b(i, j));
    const T term = scaled(alpha, value_at(job.a, a, i, j));
    return is_zero(beta) ? term : term + scaled(beta, value_at(job.b, b, i, j));
  });
}

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::Fill& job, Index share) {
  const T off_diagonal = scalar_of<T>(job.off_diagonal, 0);
  const T diagonal = scalar_of<T>(job.diagonal, 0);
  set_patch<T>(team, job.b, share, [&](Index i, Index j) { return i == j ? diagonal : off_diagonal; });
}

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::ReflectorSystem& job, Index share) {
  const OperandView<T> gram(job.b.operand, 0);
  const OperandView<T> tau(job.tau.operand, 0);
  set_patch<T>(team, job.b, share,
               [&](Index i, Index j) { return i < j ? tau(i, 0) * gram(i, j) : zero<T>(); });
  set_patch<T>(team, job.t, share, [&](Index i, Index j) { return i == j ? tau(i, 0) : zero<T>(); });
}

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::SpoilFactor& job, Index share) {
  const Info info = *job.info;
  if (info == 0) return;
  const OperandView<T> b(job.b.operand, 0);
  set_patch<T>(team, job.b, share,
               [&](Index i, Index j) { return std::min(i, j) + 1 < info ? b(i, j) : not_a_number<T>(); });
}

BASALT_INLINE double merged(sweep::Measure measure, double a, double b) {
  if (measure == sweep::Measure::Euclidean && !std::isnan(a + b)) return std::hypot(a, b);
  if (measure == sweep::Measure::Largest && !std::isnan(a + b)) return std::max(a, b);
  return a + b;
}

BASALT_INLINE Index shares(const sweep::Reduce& job) { return job.a.columns; }

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::Reduce& job, Index j) {
  using sweep::Measure;
  const OperandView<T> a(job.a.operand, 0);
  const auto over_column = [&](Measure merging, const auto& term) {
    double total = 0;
    for (Index i = team.rank(); i < job.a.rows; i += team.size()) {
      const T entry = value_at(job.a, a, i, j);
      total = merged(merging, total, term(real(entry), imaginary(entry)));
    }
    return team.reduce(total, [&](double x, double y) { return merged(merging, x, y); });
  };
  const auto modulus = [](double re, double im) {
    return is_complex<T> ? merged(Measure::Euclidean, absolute(re), absolute(im)) : absolute(re);
  };
  const auto squares = [&](double scale) {
    return over_column(Measure::Sum,
                       [&](double re, double im) { return squared_modulus(Complex(re, im) * scale); });
  };
  double total = 0;
  if (job.measure == Measure::Euclidean) {
    total = squares(1);
    const double scale = SquaresScale<double>::scale_for(total);
    total = square_root(scale == 1 ? total : squares(scale)) / scale;
  } else if (job.measure == Measure::SumOfLogs) {
    total = over_column(Measure::Sum, [&](double re, double im) { return logarithm(modulus(re, im)); });
  } else {
    total = over_column(job.measure, modulus);
  }
  if (team.rank() == 0) job.totals[j] = merged(job.measure, job.totals[j], total);
}

inline constexpr Index moves_in_share = 128;

BASALT_INLINE Index shares(const sweep::TraceMoves& job) { return (2 * job.count - 1) / moves_in_share + 1; }

/// The first `count` moves are the top rows'. The others are of the pivots' rows below these, each once.
template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::TraceMoves& job, Index share) {
  const auto count = static_cast<Pivot>(job.count);
  const auto partner = [&](Pivot j) {
    const Pivot pivot = job.pivots[j];
    return is_valid_pivot(pivot, job.rows_before + j, job.rows)
               ? pivot - 1 - static_cast<Pivot>(job.rows_before)
               : j;
  };
  const Index end = std::min((share + 1) * moves_in_share, 2 * job.count);
  for (Index slot = share * moves_in_share + team.rank(); slot < end; slot += team.size()) {
    const auto own = static_cast<Pivot>(slot % count);
    const Pivot row = slot < count ? own : partner(own);
    sweep::Move move{row, row, row};
    for (Pivot j = 0; j < count; ++j) {
      move.taker = across_swap(move.taker, j, partner(j));
      move.giver = across_swap(move.giver, count - 1 - j, partner(count - 1 - j));
    }
    // A row below goes to the top at the first swap that names it, and stays there.
    if (slot >= count && (row < count || move.taker != own)) move.row = -1;
    job.moves[slot] = move;
  }
}

inline constexpr Index moved_columns = 4;

BASALT_INLINE Index shares(const sweep::MoveRows& job) { return (job.b.columns - 1) / moved_columns + 1; }

/// A row below the top only ever trades with top rows, so each move stands alone.
template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::MoveRows& job, Index share) {
  const Index left = share * moved_columns;
  const Index columns = std::min(job.b.columns - left, Index{moved_columns});
  const OperandView<T> b = OperandView<T>(job.b.operand, 0).from(0, left);
  const OperandView<T> top = OperandView<T>(job.top.operand, 0).from(0, left);
  const OperandView<T> former = OperandView<T>(job.former.operand, 0).from(0, left);
  const Index count = job.top.rows;
  for (Index slot = (job.first == 0 ? 0 : count) + team.rank(); slot < 2 * count; slot += team.size()) {
    const sweep::Move move = job.moves[slot];
    const Index i = move.row - job.first;
    const Index giver = job.is_backward ? move.taker : move.giver;
    const Index taker = job.is_backward ? move.giver : move.taker;
    if (i < 0 || i >= job.b.rows || giver >= count) continue;
    std::array<T, moved_columns> leaving{};
    BASALT_UNROLL
    for (Index c = 0; c < moved_columns; ++c) {
      if (slot >= count && c < columns) leaving[c] = b.stored(i, c);
#ifndef __CUDACC__
      // A core cannot foresee these rows, but the next share has the same.
      __builtin_prefetch(&b.stored(i, c + moved_columns), 1, 2);
#endif
    }
    BASALT_UNROLL
    for (Index c = 0; c < moved_columns; ++c) {
      if (c < columns) b.stored(i, c) = conjugate_if(b.conjugate, former(giver, c));
      if (slot >= count && c < columns) top.stored(taker, c) = leaving[c];
    }
  }
}

BASALT_INLINE Index shares(const sweep::ShiftPivots& /*job*/) { return 1; }

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::ShiftPivots& job, Index /*share*/) {
  for (Index j = team.rank(); j < job.count; j += team.size()) job.pivots[j] += static_cast<Pivot>(job.shift);
}

BASALT_INLINE Index shares(const sweep::Inspect& /*job*/) { return 1; }

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::Inspect& job, Index /*share*/) {
  const OperandView<T> a(job.a.operand, 0);
  Info info = 0;
  for (Index j = team.rank(); j < job.a.rows; j += team.size()) {
    info = first_failure(info, job.pivots == nullptr
                                   ? cholesky_outcome(a(j, j), job.first + j)
                                   : lu_outcome(a(j, j), job.pivots[j], job.first + j, job.rows));
  }
  info = first_failure_in(team, info);
  if (team.rank() == 0) *job.info = first_failure(*job.info, info);
}

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::FindHuge& job, Index share) {
  const Patch patch(job.b, share);
  find_huge_columns(team, OperandView<T>(job.b.operand, 0).from(patch.top, patch.left), patch.rows,
                    patch.columns, static_cast<T*>(job.is_huge) + patch.left);
}

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::Rescale& job, Index share) {
  const auto* const is_huge = static_cast<const T*>(job.is_huge);
  if (const Patch patch(job.b, share); !has_huge(team, is_huge + patch.left, patch.columns)) return;
  const OperandView<T> b(job.b.operand, 0);
  set_patch<T>(team, job.b, share, [&](Index i, Index j) {
    return job.is_down ? b(i, j) * scale_of_column(is_huge[j]) : b(i, j) / scale_of_column(is_huge[j]);
  });
}

BASALT_INLINE Index shares(const sweep::InspectRank& /*job*/) { return 1; }

template <class T, class Team>
BASALT_INLINE void run(const Team& team, const sweep::InspectRank& job, Index /*share*/) {
  const Info info = first_dependent_column(team, OperandView<T>(job.a.operand, 0), job.rows, job.first,
                                           job.first + job.a.columns, static_cast<T*>(job.witness));
  if (team.rank() == 0) *job.info = first_failure(*job.info, info);
}

}  // namespace BASALT_TARGET
}  // namespace basalt::tile
