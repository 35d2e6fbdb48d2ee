// A tile of a matrix product in the registers of one warp.
#pragma once

#include <array>
#include <type_traits>

#include "gpu/team.hpp"
#include "kernels/value.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Each `add` takes `depth` columns of A and rows of B, of which a lane brings the entries named here. Where
/// the device has a matrix unit, single precision is widened to use it too: that is as quick as plain
/// arithmetic and needs a fraction of the loads.
template <class T, int Rows, int Columns>
class WarpProduct {
  static constexpr int lanes_down = 8;
  static constexpr int lanes_across = warp_size / lanes_down;
  static_assert((Rows == 8 || Rows % 16 == 0) && Columns % 8 == 0);

  using Real = std::conditional_t<has_matrix_unit, double, RealOf<T>>;
  using Sum = std::conditional_t<is_complex<T>, Complex<Real>, Real>;

 public:
  static constexpr int depth = has_matrix_unit ? lanes_across : 1;
  static constexpr int rows = Rows / lanes_down;
  static constexpr int columns = Columns / lanes_across;
  static constexpr int b_columns = has_matrix_unit ? Columns / lanes_down : columns;
  static constexpr int row_spacing = lanes_down;
  static constexpr int b_column_spacing = has_matrix_unit ? lanes_down : lanes_across;

  /// The lane's column of A and row of B.
  static BASALT_DEVICE int term() { return has_matrix_unit ? across() : 0; }
  /// Its rows of A and of the product.
  static BASALT_DEVICE int row(int r) { return down() + r * lanes_down; }
  static BASALT_DEVICE int b_column(int c) { return has_matrix_unit ? row(c) : column(c); }
  /// Its columns of the product.
  static BASALT_DEVICE int column(int c) {
    return has_matrix_unit ? c / 2 * 8 + 2 * across() + c % 2 : across() + c * lanes_across;
  }

  /// The lane that has this lane's columns in another row.
  static BASALT_DEVICE int lane_with_row(int row) { return row % lanes_down * lanes_across + across(); }

  /// `from_a(r)` is the entry in `row(r)`, and `from_b(c)` that in `b_column(c)`.
  template <class FromA, class FromB>
  BASALT_DEVICE void add(const FromA& from_a, const FromB& from_b) {
    std::array<Sum, rows> a;
    std::array<Sum, b_columns> b;
    BASALT_UNROLL
    for (int r = 0; r < rows; ++r) a[r] = widen(from_a(r));
    BASALT_UNROLL
    for (int c = 0; c < b_columns; ++c) b[c] = widen(from_b(c));
    const auto re = [](const auto& x) { return x.re; };
    const auto im = [](const auto& x) { return x.im; };
    const auto minus_im = [](const auto& x) { return -x.im; };
    const auto itself = [](const auto& x) { return x; };
    if constexpr (is_complex<T>) {
      add_part(parts_[0], a, re, b, re);
      add_part(parts_[1], a, re, b, im);
      add_part(parts_[0], a, im, b, minus_im);
      add_part(parts_[1], a, im, b, re);
    } else {
      add_part(parts_[0], a, itself, b, itself);
    }
  }

  [[nodiscard]] BASALT_DEVICE T operator()(int r, int c) const {
    if constexpr (is_complex<T>) {
      return T(static_cast<RealOf<T>>(parts_[0][r][c]), static_cast<RealOf<T>>(parts_[1][r][c]));
    } else {
      return static_cast<T>(parts_[0][r][c]);
    }
  }

 private:
  using Part = std::array<std::array<Real, columns>, rows>;

  static BASALT_DEVICE Sum widen(T value) {
    if constexpr (is_complex<T>) {
      return Sum(value.re, value.im);
    } else {
      return value;
    }
  }

  static BASALT_DEVICE int down() { return Warp::rank() / lanes_across; }
  static BASALT_DEVICE int across() { return Warp::rank() % lanes_across; }

  template <class OfA, class OfB, class Unit = Thread>
  static BASALT_DEVICE void add_part(Part& sums, const std::array<Sum, rows>& a, OfA of_a,
                                     const std::array<Sum, b_columns>& b, OfB of_b) {
    BASALT_UNROLL
    for (int c = 0; c < b_columns; ++c) {
      BASALT_UNROLL
      for (int r = 0; r < rows; r += has_matrix_unit ? 2 : 1) {
        if constexpr (!has_matrix_unit) {
          sums[r][c] += of_a(a[r]) * of_b(b[c]);
        } else if constexpr (rows == 1) {
          std::array<Real, 2> unused{};
          Unit::multiply_accumulate(sums[r][2 * c], sums[r][2 * c + 1], of_a(a[r]), unused[0], unused[1], 0,
                                    of_b(b[c]));
        } else {
          Unit::multiply_accumulate(sums[r][2 * c], sums[r][2 * c + 1], of_a(a[r]),  //
                                    sums[r + 1][2 * c], sums[r + 1][2 * c + 1], of_a(a[r + 1]), of_b(b[c]));
        }
      }
    }
  }

  std::array<Part, is_complex<T> ? 2 : 1> parts_{};
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
