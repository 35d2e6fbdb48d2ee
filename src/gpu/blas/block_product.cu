#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/warp_tile.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// Two by two warp tiles. While they multiply one stage of the factors, the next is on its way to registers.
template <class T, Family Served, int WarpRows, int WarpColumns>
class BlockProduct {
 public:
  static constexpr int max_threads = 4 * warp_size;
  static constexpr int min_blocks = WarpRows == 32 ? 3 : 2;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    constexpr int widest_bytes = is_complex<T> ? 16 : 8;
    return jobs(problem).grid(1, max_threads, 2 * stage_entries * widest_bytes);
  }

  BlockProduct(const BlasCall& call, const Variant& /*variant*/) : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(0, 1, [&](const Job& job) {
      const Corner corner{job.down * rows, job.across * columns};
      if (!is_tile_written(call_.problem, corner.top, corner.left, rows, columns)) return;
      const Product<T, Served> product(call_, job.member);
      const Corner within{Warp::index() % 2 * WarpRows, Warp::index() / 2 * WarpColumns};
      Tile tile(product, corner.top + within.top, corner.left + within.left);
      tile.update([&] { add_terms(product, corner, within, tile.sums()); });
      if constexpr (!starts_every_block) Block::sync();
    });
  }

 private:
  using Tile = WarpTile<T, Served, WarpRows, WarpColumns>;
  using Sums = typename Tile::Sums;
  using Sum = typename Sums::Sum;

  struct Corner {
    int top;
    int left;
  };

  static constexpr int rows = 2 * WarpRows;
  static constexpr int columns = 2 * WarpColumns;
  static constexpr int stage_terms = is_complex<T> ? 8 : 16;
  /// A stage holds, term by term, a column of A and a row of B. The padding spreads terms over the banks.
  static constexpr int pitch = rows + columns + (is_complex<T> ? 2 : 4);
  static constexpr int stage_entries = stage_terms * pitch;
  static constexpr int loaders_down = 32;
  static constexpr int loaders_across = max_threads / loaders_down;
  static constexpr int loaded_terms = stage_terms / loaders_across;

  static Jobs jobs(const Problem& problem) {
    return {ceil_div(problem.m, rows), ceil_div(problem.n, columns), problem.count};
  }

  static BASALT_DEVICE void add_terms(const Product<T, Served>& product, Corner corner, Corner within,
                                      Sums& sums) {
    const int down = Thread::rank() / loaders_across;
    const int across = Thread::rank() % loaders_across;
    const Lines a_rows{corner.top + down, loaders_down, product.m()};
    const Lines b_columns{corner.left + down, loaders_down, product.n()};
    const bool multiplies = is_tile_written(product.problem, corner.top + within.top,
                                            corner.left + within.left, WarpRows, WarpColumns);
    Sum* const stages = scratch_at<Sum>(0);
    const int end = product.terms();
    const Lines terms{across, loaders_across, end};
    auto a = panel_of_a<rows / loaders_down, loaded_terms>(product, a_rows, terms);
    auto b = panel_of_b<columns / loaders_down, loaded_terms>(product, b_columns, terms);
    int stage = 0;
    BASALT_NO_UNROLL
    for (int first = 0; first < end + stage_terms; first += stage_terms) {
      a.load_next();
      b.load_next();
      if (first > 0 && multiplies) multiply(stages + stage, within, sums);
      if (first >= end) break;
      stage = stage_entries - stage;
      put(a, stages + stage + across * pitch + down);
      put(b, stages + stage + across * pitch + rows + down);
      Block::sync();
    }
  }

  template <int Count, bool HasOneTriangle>
  static BASALT_DEVICE void put(const Panel<T, Count, loaded_terms, HasOneTriangle>& panel, Sum* staged) {
    BASALT_UNROLL
    for (int t = 0; t < loaded_terms; ++t) {
      BASALT_UNROLL
      for (int r = 0; r < Count; ++r)
        staged[t * loaders_across * pitch + r * loaders_down] = Sums::widen(panel(r, t));
    }
  }

  static BASALT_DEVICE void multiply(const Sum* stage, Corner within, Sums& sums) {
    const Sum* a = stage + Sums::term() * pitch + within.top + Sums::row(0);
    const Sum* b = stage + Sums::term() * pitch + rows + within.left + Sums::b_column(0);
    BASALT_UNROLL
    for (int term = 0; term < stage_terms; term += Sums::depth) {
      sums.add([&](int r) { return a[term * pitch + r * Sums::row_spacing]; },
               [&](int c) { return b[term * pitch + c * Sums::b_column_spacing]; });
    }
  }

  BlasCall call_;
  Jobs jobs_;
};

template <class T, Family Served>
std::optional<BlasPlan> plan(const Problem& problem, const Variant& variant) {
  if (variant.block == 64)
    return plan_kernel<BlockProduct<T, Served, 32, is_complex<T> ? 16 : 32>>(problem, variant);
  if constexpr (is_complex<T> || Served == Family::Mirrored) {
    return std::nullopt;
  } else {
    return plan_kernel<BlockProduct<T, Served, 64, 32>>(problem, variant);
  }
}

}  // namespace

std::optional<BlasPlan> plan_block_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    return is_mirrored(problem.routine) ? plan<T, Family::Mirrored>(problem, variant)
                                        : plan<T, Family::Plain>(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
