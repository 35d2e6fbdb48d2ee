#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/warp_tile.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// An upper triangle is a lower one with its rows and columns in reverse.
BlasCall as_lower(BlasCall call, std::size_t element_bytes) {
  if (call.problem.uplo == Uplo::Lower) return call;
  const auto reverse = [&](Members& members, Index& step) {
    members = members.shifted((call.problem.m - 1) * step, element_bytes);
    step = -step;
  };
  reverse(call.a.members, call.a.row_step);
  reverse(call.a.members, call.a.column_step);
  reverse(call.c.members, call.c.row_step);
  call.b = call.c;
  call.problem.uplo = Uplo::Lower;
  return call;
}

template <class T, int Rows, int Columns, int Steps, Family Served>
class WarpTriangular {
 public:
  static constexpr int warps = 4;
  static constexpr int max_threads = warps * warp_size;
  static constexpr int min_blocks = resident_blocks<T>(Rows, Columns) * 4 / 5;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(warps, max_threads, Served == Family::Trsm ? warps * sizeof(Corner) : 0);
  }

  WarpTriangular(const BlasCall& call, const Variant& /*variant*/)
      : call_(as_lower(call, sizeof(T))), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Warp::index(), warps, [&](const Job& job) {
      Product<T, Served> product(call_, job.member);
      product.problem.uplo = Uplo::Lower;
      const int left = job.across * Columns;
      if (Served == Family::Trsm && !is_zero(product.alpha)) {
        for (int top = 0; top < product.m(); top += Rows) solve(product, top, left);
      } else {
        for (int top = (product.m() - 1) / Rows * Rows; top >= 0; top -= Rows) multiply(product, top, left);
      }
    });
  }

 private:
  using Tile = WarpTile<T, Served, Rows, Columns>;
  using Sums = typename Tile::Sums;
  /// A's tile on the diagonal, by columns.
  using Corner = std::array<std::array<T, Rows>, Rows>;
  using Unknowns = std::array<std::array<T, Sums::columns>, Sums::rows>;

  static Jobs jobs(const Problem& problem) { return {1, ceil_div(problem.n, Columns), problem.count}; }

  static BASALT_DEVICE void multiply(const Product<T, Served>& product, int top, int left) {
    Tile tile(product, top, left);
    tile.update([&] {
      if constexpr (Served == Family::Trmm)
        tile.template add_terms<Steps>(std::min(top + Rows, product.terms()));
      Warp::sync();
    });
  }

  BASALT_DEVICE void solve(const Product<T, Served>& product, int top, int left) const {
    Corner& corner = scratch_at<Corner>(0)[Thread::rank() / warp_size];
    const int size = std::min(+Rows, product.m() - top);
    fetch(corner, product.a, top, size);
    Tile tile(product, top, left);
    tile.template add_terms<Steps>(top);

    const Lines rows = tile.rows();
    Unknowns x;
    for_each_unknown([&](int r, int c) {
      const T given = product.c.stored(rows.nearest(r), std::min(tile.column(c), product.n() - 1));
      x[r][c] = scaled(product.alpha, given) - tile.sums()(r, c);
    });
    Thread::wait_copies<0>();
    Warp::sync();
    substitute(x, corner, size, product.a.conjugate);
    for_each_unknown([&](int r, int c) {
      if (rows.has(r) && tile.column(c) < product.n()) product.c.stored(rows[r], tile.column(c)) = x[r][c];
    });
    Warp::sync();
  }

  static BASALT_DEVICE void fetch(Corner& corner, const OperandView<T>& a, int top, int size) {
    const int i = Warp::rank() % Rows;
    BASALT_UNROLL_TWICE
    for (int j = Warp::rank() / Rows; j < size; j += warp_size / Rows) {
      const bool exists = j <= i && i < size;
      Thread::copy_async(&corner[j][i], exists ? &a.stored(top + i, top + j) : a.origin, exists);
    }
    Thread::commit_copies();
  }

  /// Each lane has one row in each group of `row_spacing`. The groups are solved in turn.
  BASALT_DEVICE void substitute(Unknowns& x, const Corner& corner, int size, bool conjugate) const {
    BASALT_UNROLL
    for (int group = 0; group < Sums::rows; ++group) {
      const int first = group * Sums::row_spacing;
      if (first >= size) break;
      const int own = Sums::row(group);
      const bool divides = own < size && call_.problem.diag == Diag::NonUnit;
      const Divisor<T> divisor =
          diagonal_divisor(divides ? conjugate_if(conjugate, corner[own][own]) : T(RealOf<T>(1)));
      BASALT_NO_UNROLL
      for (int l = first; l < std::min(first + Sums::row_spacing, size); ++l) {
        std::array<T, Sums::columns> solved;
        BASALT_UNROLL
        for (int c = 0; c < Sums::columns; ++c)
          solved[c] = Warp::shuffle(divisor.divide(x[group][c]), Sums::lane_with_row(l));
        BASALT_UNROLL
        for (int r = group; r < Sums::rows; ++r) {
          const T factor = conjugate_if(conjugate, corner[l][Sums::row(r)]);
          if (r == group && own <= l) continue;
          BASALT_UNROLL
          for (int c = 0; c < Sums::columns; ++c) x[r][c] = minus_product(x[r][c], factor, solved[c]);
        }
      }
      BASALT_UNROLL
      for (T& unknown : x[group]) unknown = divisor.divide(unknown);
    }
  }

  template <class Function>
  static BASALT_DEVICE void for_each_unknown(const Function& function) {
    BASALT_UNROLL
    for (int c = 0; c < Sums::columns; ++c) {
      BASALT_UNROLL
      for (int r = 0; r < Sums::rows; ++r) function(r, c);
    }
  }

  BlasCall call_;
  Jobs jobs_;
};

}  // namespace

std::optional<BlasPlan> plan_warp_triangular(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    return with_warp_tile<T>(variant, [&]<int Rows, int Columns, int Steps>() {
      return problem.routine == Routine::Trsm
                 ? plan_kernel<WarpTriangular<T, Rows, Columns, Steps, Family::Trsm>>(problem, variant)
                 : plan_kernel<WarpTriangular<T, Rows, Columns, Steps, Family::Trmm>>(problem, variant);
    });
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
