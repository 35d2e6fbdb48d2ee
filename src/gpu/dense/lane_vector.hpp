// One column of B in the registers of some lanes, to which a member's factors are applied from global memory.
#pragma once

#include "gpu/dense/row_teams.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <class T, int Size, int Rows>
class LaneVector {
 public:
  /// A team without a job keeps in step with its warp, but touches nothing.
  BASALT_DEVICE LaneVector(const DenseCall& call, Index member, Index column, bool has_job)
      : call_(call),
        member_(member),
        a_(call.a, member),
        b_(OperandView<T>(call.b, member).from(0, column)),
        order_(static_cast<int>(call.problem.m)),
        rows_(has_job ? order_ : 0) {}

  /// Each returns the member's info.
  BASALT_DEVICE Info solve_lu() {
    std::array<int, Rows> partners;
    Info info = 0;
    for_each_row([&](int r, int row) {
      const Pivot pivot = row < rows_ ? call_.pivots.at<Pivot>(member_)[row] : 0;
      if (row < rows_) info = first_failure(info, lu_outcome(a_(row, row), pivot, row, order_));
      partners[r] = is_valid_pivot(pivot, row, order_) ? pivot - 1 : row;
    });
    const std::array<int, Rows> sources = sources_of(partners);
    const bool is_plain = call_.problem.op == Op::NoTrans;
    OperandView<T> factors = is_plain ? a_ : a_.transposed();
    factors.conjugate = call_.problem.op == Op::ConjTrans;
    load([&](int r, int row) { return is_plain ? sources[r] : row; });
    substitute<Uplo::Lower>(factors, is_plain ? Diag::Unit : Diag::NonUnit);
    substitute<Uplo::Upper>(factors, is_plain ? Diag::NonUnit : Diag::Unit);
    return store(info, [&](int r, int row) { return is_plain ? row : sources[r]; });
  }

  BASALT_DEVICE Info solve_cholesky() {
    Info info = 0;
    for_each_row([&](int /*r*/, int row) {
      if (row < rows_) info = first_failure(info, cholesky_outcome(a_(row, row), row));
    });
    OperandView<T> adjoint = a_.transposed();
    adjoint.conjugate = !a_.conjugate;
    load(InOrder());
    substitute<Uplo::Lower>(a_, Diag::NonUnit);
    substitute<Uplo::Upper>(adjoint, Diag::NonUnit);
    return store(info, InOrder());
  }

  BASALT_DEVICE Info reflect() {
    const auto count = static_cast<int>(call_.problem.k);
    load(InOrder());
    BASALT_UNROLL_TWICE
    for (int turn = 0; turn < count; ++turn) {
      const int k = call_.problem.op == Op::NoTrans ? count - 1 - turn : turn;
      const T tau = tau_to_apply(call_, call_.tau.at<T>(member_)[k]);
      std::array<T, Rows> v;
      T negated = zero<T>();
      for_each_row([&](int r, int row) {
        v[r] = row > k && row < rows_ ? a_(row, k) : T(RealOf<T>(row == k ? 1 : 0));
        negated = minus_product(negated, conjugate_if(true, v[r]), x_[r]);
      });
      const T weight = zero<T>() - tau * sum_of_lanes<Size>(negated);
      for_each_row([&](int r, int /*row*/) { x_[r] = minus_product(x_[r], v[r], weight); });
    }
    return store(0, InOrder());
  }

 private:
  struct InOrder {
    BASALT_DEVICE int operator()(int /*r*/, int row) const { return row; }
  };

  /// Columns whose loads are in flight together.
  static constexpr int together = std::min(Size, Rows * sizeof(T) <= 32 ? 8 : Rows * sizeof(T) <= 64 ? 4 : 2);

  template <class Function>
  BASALT_DEVICE void for_each_row(const Function& function) const {
    BASALT_UNROLL
    for (int r = 0; r < Rows; ++r) function(r, team_.row(r));
  }

  /// Where each row lay before the swaps. None that comes after a row's own can touch it.
  [[nodiscard]] BASALT_DEVICE std::array<int, Rows> sources_of(const std::array<int, Rows>& partners) const {
    std::array<int, Rows> sources;
    for_each_row([&](int r, int row) { sources[r] = row; });
    BASALT_UNROLL
    for (int own = Rows - 1; own >= 0; --own) {
      BASALT_UNROLL_TWICE
      for (int j = std::min(order_, (own + 1) * Size) - 1; j >= own * Size; --j) {
        const int partner = team_.from_row(partners[own], j);
        BASALT_UNROLL
        for (int r = own; r < Rows; ++r) sources[r] = across_swap(sources[r], j, partner);
      }
    }
    return sources;
  }

  template <class Place>
  BASALT_DEVICE void load(const Place& place) {
    for_each_row([&](int r, int row) { x_[r] = row < rows_ ? b_(place(r, row), 0) : zero<T>(); });
  }

  template <class Place>
  [[nodiscard]] BASALT_DEVICE Info store(Info own, const Place& place) const {
    const Info info = team_.in_any_lane(own != 0) ? first_failure_in(team_, own) : 0;
    for_each_row([&](int r, int row) {
      if (row < rows_) b_.stored(place(r, row), 0) = select(info == 0, x_[r], not_a_number<T>());
    });
    return info;
  }

  template <Uplo Triangle>
  BASALT_DEVICE void substitute(const OperandView<T>& a, Diag diag) {
    constexpr bool is_lower = Triangle == Uplo::Lower;
    BASALT_UNROLL
    for (int turn = 0; turn < Rows; ++turn) {
      const int own = is_lower ? turn : Rows - 1 - turn;
      const int row = team_.row(own);
      const int runs = ceil_div(std::min(order_ - own * Size, +Size), together);
      if (runs <= 0) continue;
      const auto divisor =
          Divisor<T>::of(diag == Diag::NonUnit && row < rows_ ? a(row, row) : T(RealOf<T>(1)));
      BASALT_NO_UNROLL
      for (int run = 0; run < runs; ++run)
        subtract_columns<is_lower>(a, divisor, own,
                                   own * Size + (is_lower ? run : runs - 1 - run) * together);
      x_[own] = divisor.divide(x_[own]);
    }
  }

  /// Takes `together` unknowns, from `first` on, out of the other rows. They lie in register `own`.
  template <bool IsLower>
  BASALT_DEVICE void subtract_columns(const OperandView<T>& a, const Divisor<T>& divisor, int own,
                                      int first) {
    const auto is_open = [&](int r) { return IsLower ? r >= own : r <= own; };
    std::array<std::array<T, together>, Rows> entries;
    for_each_row([&](int r, int row) {
      const T* entry = &a.stored(row, first);
      BASALT_UNROLL
      for (int c = 0; c < together; ++c, entry += a.column_step) {
        const int k = first + c;
        const bool exists = IsLower ? k < row && row < rows_ : row < k && k < rows_;
        if (is_open(r)) entries[r][c] = load_if(exists, entry);
      }
    });
    BASALT_UNROLL
    for (int turn = 0; turn < together; ++turn) {
      const int c = IsLower ? turn : together - 1 - turn;
      const T known = team_.from_row(divisor.divide(x_[own]), first + c);
      for_each_row([&](int r, int /*row*/) {
        if (is_open(r)) x_[r] = minus_product(x_[r], conjugate_if(a.conjugate, entries[r][c]), known);
      });
    }
  }

  const DenseCall& call_;
  LaneRows<Size> team_;
  Index member_;
  OperandView<T> a_;
  OperandView<T> b_;
  int order_;
  int rows_;
  std::array<T, Rows> x_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
