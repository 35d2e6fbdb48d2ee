// Householder QR of a tall panel, worked out from its top rows and the Gram matrix G of the rest, B.
//
// The steps only combine columns, so B is always the original B times a small triangle X, and the products
// of its columns are X^H G X. Rounding in G counts for more the more a column has cancelled. So the steps
// stop before the first column that has lost too much, and go on once X has been applied and G made anew.
// That keeps Householder's stability at any condition number, and columns that are far from dependent take
// a single round.
#pragma once

#include "gpu/dense/spread.hpp"
#include "kernels/dense_view.hpp"
#include "kernels/householder.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// In shared memory, by columns.
template <class T>
using SmallSquare = std::array<std::array<T, spread_width + 1>, spread_width>;

/// A block's threads hold the columns, each in a few neighbouring lanes.
template <class T>
class GramReflectors {
  using Real = RealOf<T>;
  static constexpr int lanes = 8;
  static constexpr int rows = spread_width / lanes;

  /// A lane's rows of a column.
  struct Slice {
    std::array<T, rows> top;
    std::array<T, rows> x;
    /// G X.
    std::array<T, rows> weighted;
  };

 public:
  static constexpr int threads = spread_width * lanes;

  struct Shared {
    /// G, and after `reflect`, X.
    SmallSquare<T> square;
    /// Powers of two by which a round multiplies the columns, to keep their squares in range.
    std::array<Real, spread_width> scales;
    std::array<std::array<Slice, lanes>, 2> pivot_columns;
  };

  BASALT_DEVICE GramReflectors(Shared& shared, const OperandView<T>& a, int n) : shared_(shared), n_(n) {
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) own_.top[r] = column_ < n ? a.stored(row(r), column_) : zero<T>();
  }

  BASALT_DEVICE void store_top(const OperandView<T>& a) const {
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (column_ < n_) a.stored(row(r), column_) = own_.top[r];
    }
  }

  BASALT_DEVICE void reset_scales() const {
    Block::sync();
    if (lane_ == 0) shared_.scales[column_] = 1;
    Block::sync();
  }

  /// Sets the scales from an unscaled G. Returns whether any is not 1, so that G must be made again.
  [[nodiscard]] BASALT_DEVICE bool choose_scales(int first) const {
    Real squares = 0;
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) squares += row(r) >= first ? squared_modulus(own_.top[r]) : 0;
    squares = sum_of_lanes<lanes>(squares) + real(shared_.square[column_][column_]);
    const Real scale = is_open(first) ? SquaresScale<Real>::scale_for(squares) : 1;
    if (lane_ == 0) shared_.scales[column_] = scale;
    return sum_over(Block{}, scale == 1 ? 0 : 1) > 0;
  }

  /// Makes the reflectors from number `first` on, for as long as G allows. Returns where it stopped.
  template <class StoreTau>
  BASALT_DEVICE int reflect(int first, const StoreTau& store_tau) {
    const Real scale = shared_.scales[column_];
    std::array<Real, rows> squares_of_b{};
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (row(r) >= first) own_.top[r] = own_.top[r] * scale;
      own_.x[r] = T(Real(row(r) == column_ ? 1 : 0));
      own_.weighted[r] = shared_.square[column_][row(r)];
      squares_of_b[r] = real(shared_.square[row(r)][row(r)]);
    }
    int j = first;
    BASALT_NO_UNROLL
    while (j < n_ && step(j, j == first, squares_of_b, store_tau)) ++j;

    // Reflectors have no scale. R and the columns still to come get theirs back.
    const bool is_reflector = column_ < j;
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (row(r) >= first && !(is_reflector && row(r) > column_)) own_.top[r] = own_.top[r] * (1 / scale);
      shared_.square[column_][row(r)] = own_.x[r];
    }
    Block::sync();
    return j;
  }

 private:
  struct Products {
    /// Entry j of the pivot column and of this one.
    T alpha;
    T head;
    /// Of the pivot column below the diagonal: with this one, and with itself.
    T dot;
    Real tail;
    /// What `tail` would be if nothing had cancelled in B X. Its rounding error goes with this.
    Real gross;
  };

  [[nodiscard]] BASALT_DEVICE int row(int r) const { return lane_ + r * lanes; }
  [[nodiscard]] BASALT_DEVICE bool is_open(int first) const { return first <= column_ && column_ < n_; }

  [[nodiscard]] BASALT_DEVICE Products products(const Slice& pivot, int j,
                                                const std::array<Real, rows>& squares_of_b) const {
    Products part{zero<T>(), zero<T>(), zero<T>(), 0, 0};
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) {
      part.alpha = select(row(r) == j, pivot.top[r], part.alpha);
      part.head = select(row(r) == j, own_.top[r], part.head);
      const bool is_below = row(r) > j;
      const T left = conjugate_if(true, select(is_below, pivot.top[r], pivot.x[r]));
      part.dot = part.dot + left * select(is_below, own_.top[r], own_.weighted[r]);
      part.tail += real(left * select(is_below, pivot.top[r], pivot.weighted[r]));
      part.gross += is_below ? 0 : squared_modulus(pivot.x[r]) * squares_of_b[r];
    }
    const int diagonal = Warp::rank() - lane_ + j % lanes;
    return {Warp::shuffle(part.alpha, diagonal), Warp::shuffle(part.head, diagonal),
            sum_of_lanes<lanes>(part.dot), sum_of_lanes<lanes>(part.tail), sum_of_lanes<lanes>(part.gross)};
  }

  /// Returns false, with nothing done, if column j has to wait for the next round.
  template <class StoreTau>
  BASALT_DEVICE bool step(int j, bool opens_round, const std::array<Real, rows>& squares_of_b,
                          const StoreTau& store_tau) {
    constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
    constexpr Real most_cancellation = 8;
    constexpr Real clear_of_underflow = std::numeric_limits<Real>::min() / (epsilon * epsilon);
    if (column_ == j) shared_.pivot_columns[j % 2][lane_] = own_;
    Block::sync();
    const Slice pivot = shared_.pivot_columns[j % 2][lane_];
    const Products found = products(pivot, j, squares_of_b);
    const Real squares = squared_modulus(found.alpha) + found.tail;
    if (!opens_round && (found.gross > most_cancellation * squares || squares < clear_of_underflow))
      return false;

    // A tail that has drowned in rounding must not pass for zero, which would drop it.
    const Real tail = std::max(found.tail, epsilon * found.gross);
    const auto reflector =
        Householder<T>::of(found.alpha, tail, [&](Real) { return tail; }, [](bool) { return false; });
    const T reciprocal = reflector.divisor.reciprocal;
    const T weight =
        conjugate_if(true, reflector.tau) * (found.head + conjugate_if(true, reciprocal) * found.dot);
    if (column_ == j && lane_ == 0) store_tau(j, reflector.tau);
    if (!is_open(j)) return true;
    const auto combined = [&](T own, T of_pivot) {
      return column_ == j ? own * reciprocal : minus_product(own, of_pivot, reciprocal * weight);
    };
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (row(r) > j) own_.top[r] = combined(own_.top[r], pivot.top[r]);
      if (row(r) == j) own_.top[r] = column_ == j ? reflector.beta : found.head - weight;
      own_.x[r] = combined(own_.x[r], pivot.x[r]);
      own_.weighted[r] = combined(own_.weighted[r], pivot.weighted[r]);
    }
    return true;
  }

  Shared& shared_;
  int n_;
  int column_ = Thread::rank() / lanes;
  int lane_ = Thread::rank() % lanes;
  Slice own_{};
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
