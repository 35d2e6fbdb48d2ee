// Householder reflections of one member, in a padded copy.
#pragma once

#include "cpu/blas/blocks.hpp"
#include "cpu/dense/column_algebra.hpp"
#include "kernels/dense_view.hpp"
#include "kernels/householder.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

template <class T>
class ColumnQr {
  using Algebra = ColumnAlgebra<T>;
  using Real = LaneOf<T>;
  static constexpr Index side = entries_per_pack<T>;
  /// The columns that a block of reflectors is applied to at a time, and the fewest that repay a block.
  static constexpr Index most_columns = 96;
  static constexpr Index least_columns = 12;

 public:
  /// The entries of scratch, besides the copy.
  static Index room(Index m, Index block) {
    return padded<T>(block) * (2 * scratch_ld<T>(m) + padded<T>(block) + most_columns + 1);
  }

  ColumnQr(TileProducts<T>& products, Index m, Index block, T* scratch)
      : products_(products),
        m_(m),
        block_(padded<T>(block)),
        v_{scratch, scratch_ld<T>(m)},
        adjoint_{v_.column(block_), block_},
        overlaps_{adjoint_.column(v_.ld), block_},
        weights_{overlaps_.column(block_), block_},
        taus_(weights_.column(most_columns)) {}

  void factor(const DenseCall& call, MatrixView<T> a, Index n, T* tau) {
    const Index steps = std::min(m_, n);
    for (Index left = 0; left < steps; left += block_) {
      const Index count = std::min(block_, steps - left);
      const Index right = n - left - count < least_columns ? n : left + count;
      for (Index j = left; j < left + count; ++j) {
        const Index top = pack_top<T>(j);
        const T scalar = make_reflector(&a(top, j), j - top, padded<T>(m_) - top);
        tau[j] = tau_to_store(call, scalar);
        taus_[j - left] = conjugate_if(true, scalar);
        reflect(v_.origin, taus_[j - left], part_of(a, top, j + 1), padded<T>(m_) - top, right - j - 1);
      }
      if (right < n)
        apply(operand_of(part_of(a, left, left)), m_ - left, count, false, part_of(a, left, right),
              n - right);
    }
  }

  /// unmqr on a copy of some columns.
  void apply(const DenseCall& call, const OperandView<T>& a, const T* tau, MatrixView<T> c, Index columns) {
    const bool backwards = call.problem.op == Op::NoTrans;
    const Index blocks = divide_up(call.problem.k, block_);
    for (Index turn = 0; turn < blocks; ++turn) {
      const Index left = (backwards ? blocks - 1 - turn : turn) * block_;
      const Index count = std::min(block_, call.problem.k - left);
      for (Index j = 0; j < count; ++j) taus_[j] = tau_to_apply(call, tau[left + j]);
      apply(a.from(left, left), m_ - left, count, backwards, part_of(c, left, 0), columns);
    }
  }

 private:
  static Entries<T> squares(const T* x, Index rows, Real scale) {
    if (rows > Algebra::longest_running_sum) {
      const Index half = padded<T>(rows / 2);
      return squares(x, half, scale) + squares(x + half, rows - half, scale);
    }
    Entries<T> sum(0);
    for (Index i = 0; i < rows; i += side)
      sum = sum + squared_modulus(load_entries(x + i) * Entries<T>(scale));
    return sum;
  }

  /// Turns a column, from row j of its first pack on, into beta and a reflector. Leaves the whole reflector
  /// in `v_`, and returns tau.
  T make_reflector(T* column, Index j, Index rows) {
    const Entries<T> head = load_entries(column);
    const auto is_below = entries_from<T>(j + 1);
    const Entries<T> below = select(is_below, head, Entries<T>(0));
    const auto reflector = Householder<T>::of(column[j], [&](Real scale) {
      return sum_of_lanes(squared_modulus(below * Entries<T>(scale)) +
                          squares(column + side, rows - side, scale));
    });
    const auto headed = [&](Entries<T> above, T diagonal) BASALT_INLINE_LAMBDA {
      const Entries<T> spread =
          is_complex<T> ? alternating(real(diagonal), imaginary(diagonal)) : Entries<T>(real(diagonal));
      return select(is_below, divided(below, reflector.divisor), select(entries_from<T>(j), spread, above));
    };
    store_entries(headed(head, reflector.beta), column);
    store_entries(headed(Entries<T>(0), T(1)), v_.origin);
    for (Index i = side; i < rows; i += side) {
      const Entries<T> pack = divided(load_entries(column + i), reflector.divisor);
      store_entries(pack, column + i);
      store_entries(pack, v_.origin + i);
    }
    return reflector.tau;
  }

  /// C = (I - tau v v^H) C, for fewer columns than `weights_` has entries.
  void reflect(const T* v, T tau, MatrixView<T> c, Index rows, Index columns) {
    Algebra::dots(c, v, true, rows, columns, weights_.origin);
    for (Index j = 0; j < columns; ++j) weights_.origin[j] = tau * weights_.origin[j];
    Algebra::subtract_outer(v, weights_.origin, 1, c, rows, columns);
  }

  /// Applies `count` reflectors with `taus_`. With V's columns in the order of their turns and W = V
  /// diag(tau), their product is I - W inverse(S) V^H, where S is the unit lower triangle of V^H W.
  void apply(const OperandView<T>& reflectors, Index rows, Index count, bool backwards, MatrixView<T> c,
             Index columns) {
    const Index end = padded<T>(rows);
    Algebra::stage(reflectors, v_, rows, count);
    for (Index j = 0; j < count; ++j) {
      const Index top = pack_top<T>(j);
      for (Index i = 0; i < top; i += side) store_entries(Entries<T>(0), &v_(i, j));
      const Entries<T> one = is_complex<T> ? alternating<Real>(1, 0) : Entries<T>(1);
      store_entries(select(entries_from<T>(j - top + 1), load_entries(&v_(top, j)),
                           select(entries_from<T>(j - top), one, Entries<T>(0))),
                    &v_(top, j));
    }
    if (columns < least_columns) {
      for (Index turn = 0; turn < count; ++turn) {
        const Index j = backwards ? count - 1 - turn : turn;
        const Index top = pack_top<T>(j);
        reflect(&v_(top, j), taus_[j], part_of(c, top, 0), end - top, columns);
      }
      return;
    }
    const MatrixView<T> v = backwards ? MatrixView<T>{v_.column(count - 1), -v_.ld} : v_;
    Algebra::stage(operand_of(v, is_complex<T>).transposed(), adjoint_, count, rows);
    for (Index j = 0; j < count; ++j) scale_packs(taus_[j], v_.column(j), end);
    products_.multiply(1, adjoint_, operand_of(v), 0, overlaps_, padded<T>(count), count, rows);
    for (Index left = 0; left < columns; left += most_columns) {
      const Index width = std::min(most_columns, columns - left);
      products_.multiply(1, adjoint_, operand_of(part_of(c, 0, left)), 0, weights_, padded<T>(count), width,
                         rows);
      products_.solve_unit_lower(overlaps_, weights_, count, width);
      products_.subtract(v, operand_of(weights_), part_of(c, 0, left), end, width, count);
    }
  }

  TileProducts<T>& products_;
  Index m_;
  Index block_;
  MatrixView<T> v_;
  MatrixView<T> adjoint_;
  MatrixView<T> overlaps_;
  MatrixView<T> weights_;
  T* taus_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
