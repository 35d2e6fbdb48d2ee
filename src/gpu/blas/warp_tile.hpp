// The building block of gemm and its relatives.
#pragma once

#include "gpu/blas/panel.hpp"
#include "gpu/blas/results.hpp"
#include "gpu/plan.hpp"
#include "gpu/warp_product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Whether a tile of C has any entry that the routine writes.
BASALT_DEVICE bool is_tile_written(const Problem& problem, int top, int left, int rows, int columns) {
  return top < problem.m && left < problem.n &&
         (is_written(problem, top + rows - 1, left) || is_written(problem, top, left + columns - 1));
}

/// One warp's tile of a member's C.
template <class T, Family Served, int Rows, int Columns>
class WarpTile {
 public:
  using Sums = WarpProduct<T, Rows, Columns>;

  BASALT_DEVICE WarpTile(const Product<T, Served>& product, int top, int left)
      : product_(product), top_(top), left_(left) {}

  [[nodiscard]] BASALT_DEVICE Lines rows() const {
    return {top_ + Sums::row(0), Sums::row_spacing, product_.m()};
  }
  [[nodiscard]] BASALT_DEVICE int column(int c) const { return left_ + Sums::column(c); }
  [[nodiscard]] BASALT_DEVICE Sums& sums() { return sums_; }

  /// Adds the terms before `end`, straight from global memory, with `Steps` steps' loads in flight.
  template <int Steps>
  BASALT_DEVICE void add_terms(int end) {
    const Lines b_columns{left_ + Sums::b_column(0), Sums::b_column_spacing, product_.n()};
    const Lines terms{Sums::term(), Sums::depth, end};
    auto a = panel_of_a<Sums::rows, Steps>(product_, rows(), terms);
    auto b = panel_of_b<Sums::b_columns, Steps>(product_, b_columns, terms);
    BASALT_NO_UNROLL
    for (int first = 0; first < end; first += Steps * Sums::depth) {
      a.load_next();
      b.load_next();
      BASALT_UNROLL
      for (int step = 0; step < Steps; ++step) {
        sums_.add([&](int r) { return a(r, step); }, [&](int c) { return b(c, step); });
      }
    }
  }

  /// Calls `sum()`, and then updates C. A small tile loads C's old values meanwhile.
  template <class Sum>
  BASALT_DEVICE void update(const Sum& sum) {
    constexpr int column_bytes = Sums::rows * sizeof(T);
    constexpr bool loads_early = Sums::columns * column_bytes <= 64;
    constexpr int together = Sums::columns / ceil_div(Sums::columns * column_bytes, 128);
    static_assert(Sums::columns % together == 0);
    if constexpr (!loads_early) sum();
    BASALT_UNROLL
    for (int first = 0; first < Sums::columns; first += together) {
      const Results<T, Sums::rows, together> out(product_, rows(),
                                                 [this, first](int c) { return column(first + c); });
      if constexpr (loads_early) sum();
      out.store([this, first](int r, int c) { return sums_(r, first + c); });
    }
  }

 private:
  const Product<T, Served>& product_;
  int top_;
  int left_;
  Sums sums_;
};

/// How many blocks of four warps with such tiles fit in a multiprocessor's registers.
template <class T>
constexpr int resident_blocks(int rows, int columns) {
  const int sums = rows * columns * (is_complex<T> ? 2 : 1);
  if (sums <= 128) return 8;
  if (sums <= 256) return is_complex<T> ? 5 : 6;
  if (sums <= 512) return is_complex<T> ? 4 : 5;
  return sums <= 1024 ? 4 : 2;
}

/// Calls `function.operator()<Rows, Columns, Steps>()` for the warp tile of a variant.
template <class T, class Function>
decltype(auto) with_warp_tile(const Variant& variant, const Function& function) {
  constexpr int steps = is_complex<T> ? 2 : 4;
  if (variant.rows == 8) return function.template operator()<8, 8, 2>();
  if (variant.block == 8) return function.template operator()<16, 8, 2>();
  return function.template operator()<16, 16, steps>();
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
