// Left-looking Cholesky of dense matrices and wide bands, with a block a member: each entry is written once.
// A warp takes a tile of the panel, with a row to a lane.
#include "gpu/band/plans.hpp"
#include "gpu/blas/panel.hpp"
#include "gpu/dense/panel_cholesky.hpp"
#include "gpu/dense/plans.hpp"
#include "gpu/dense/shared_panel.hpp"
#include "kernels/band_cholesky.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, class Call>
class BlockCholesky {
  static constexpr bool is_band = std::same_as<Call, BandCall>;
  static constexpr int width = widest_panel<T>;
  using Tile = RowPanel<T, 1, width>;
  static constexpr int triangle_pitch = warp_size + Tile::chunk;
  /// Half of a tile at a time passes through shared memory, from the layout of a product to that of rows.
  static constexpr int turned_columns = width / 2;
  static constexpr int turned_pitch = warp_size + SharedColumns<T>::padding / 2;

  struct Layout {
    int threads;
    ScratchLayout scratch{};
    int triangle = scratch.reserve<T>(triangle_pitch * width);
    int reciprocals = scratch.reserve<RealOf<T>>(width);
    int turned = scratch.reserve<T>(threads / warp_size * turned_pitch * turned_columns);
  };

 public:
  static constexpr int max_threads = 256;
  static constexpr int min_blocks = 2;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    // A band must hold the whole tile on the diagonal.
    if (!has_int_indices(problem) || (is_band && problem.kl < warp_size - 1)) return std::nullopt;
    const Layout layout{round_up(variant.threads, warp_size)};
    return Grid{problem.count, layout.threads, layout.scratch.bytes()};
  }

  BlockCholesky(const Call& call, const Variant& variant)
      : call_(call),
        layout_{round_up(variant.threads, warp_size)},
        n_(static_cast<int>(call.problem.n)),
        kd_(static_cast<int>(std::min(call.problem.kl, call.problem.n))) {}

  BASALT_DEVICE void operator()() const {
    BASALT_NO_UNROLL
    for (Index member = Thread::block(); member < call_.problem.count; member += Thread::blocks()) {
      const OperandView<T> a = triangle_of(member);
      Info info = 0;
      BASALT_NO_UNROLL
      for (int first = 0; first < n_; first += width) {
        const Info of_panel = factor_panel(a, first);
        if (info == 0 && of_panel != 0) info = first + of_panel;
        Block::sync();
      }
      if (Thread::rank() == 0) call_.info[member] = info;
    }
  }

 private:
  [[nodiscard]] BASALT_DEVICE OperandView<T> triangle_of(Index member) const {
    if constexpr (is_band) {
      return stored_triangle<T>(call_, member);
    } else {
      return stored_a<T>(call_, member);
    }
  }

  [[nodiscard]] BASALT_DEVICE int first_column_in(int row) const {
    return is_band ? std::max(row - kd_, 0) : 0;
  }
  [[nodiscard]] BASALT_DEVICE bool is_stored(int row, int column) const {
    return !is_band || row - column <= kd_;
  }

  /// The first warp learns the info.
  [[nodiscard]] BASALT_DEVICE Info factor_panel(const OperandView<T>& a, int first) const {
    const SharedColumns<T> triangle{scratch_at<T>(layout_.triangle), triangle_pitch};
    auto* const reciprocals = scratch_at<RealOf<T>>(layout_.reciprocals);
    const int columns = std::min(n_ - first, +width);
    const int end = is_band ? std::min(first + columns + kd_, n_) : n_;
    Info info = 0;
    BASALT_NO_UNROLL
    for (int round = first; round < end; round += Thread::block_size()) {
      const int top = round + Warp::index() * warp_size;
      const int row = top + Warp::rank();
      const auto own_row = [&](int /*r*/) { return row; };
      const auto own_columns = [&](int /*r*/) { return row < n_ ? std::min(row - first + 1, columns) : 0; };
      Tile tile;
      if (top < end) load_updated(tile, a, top, first, own_row, own_columns);
      if (top == first) {
        info = factor_cholesky_panel(LaneRows<warp_size>(), tile, n_ - first, columns, a.from(first, first),
                                     [&](int k) { return triangle.column(k); });
        if (const int k = Warp::rank(); k < columns)
          reciprocals[k] = real(triangle(k, k)) > 0 ? one_over(real(triangle(k, k))) : 0;
      }
      if (round == first) Block::sync();
      if (top == first || top >= end) continue;
      auto& x = tile.entries[0];
      conjugate(x);
      substitute(x, triangle, [&](int k, T entry) { return entry * reciprocals[k]; });
      conjugate(x);
      Tile::for_each_in_row(a.from(0, first), row, own_columns(0), [&](int c, T& entry) {
        if (is_stored(row, first + c)) entry = x[c];
      });
    }
    return info;
  }

  static BASALT_DEVICE void conjugate(std::array<T, width>& x) {
    BASALT_UNROLL
    for (T& entry : x) entry = conjugate_if(true, entry);
  }

  /// The tile of A, less the products of the columns of L before `first`.
  template <class Row, class Columns>
  BASALT_DEVICE void load_updated(Tile& tile, const OperandView<T>& a, int top, int first, const Row& row,
                                  const Columns& columns) const {
    using Sums = WarpProduct<T, warp_size, width>;
    const SharedColumns<T> turned{
        scratch_at<T>(layout_.turned) + Warp::index() * turned_pitch * turned_columns, turned_pitch};
    if (!is_band && first == 0) {
      tile.load(a, row, columns);
      return;
    }
    const Sums sums = sum_products<Sums>(a, top, first);
    const T* entry = &a.stored(row(0), first);
    BASALT_UNROLL
    for (int left = 0; left < width; left += turned_columns) {
      Warp::sync();
      for_each_of<Sums::columns / 2, Sums::rows>([&](int c, int r) {
        turned(Sums::row(r), Sums::column(c)) = sums(r, left == 0 ? c : c + Sums::columns / 2);
      });
      Warp::sync();
      BASALT_UNROLL
      for (int c = 0; c < turned_columns; ++c, entry += a.column_step)
        tile.entries[0][left + c] =
            load_if(left + c < columns(0) && is_stored(row(0), first + left + c), entry) -
            turned(Warp::rank(), c);
    }
  }

  template <class Sums>
  [[nodiscard]] BASALT_DEVICE Sums sum_products(const OperandView<T>& a, int top, int first) const {
    constexpr int steps = sizeof(T) == 16 ? 1 : 2;
    constexpr Stored part = is_band ? Stored::Band : Stored::All;
    const Lines terms{first_column_in(top) + Sums::term(), Sums::depth, first};
    Panel<T, Sums::rows, steps, part> down(call_.problem, a, {top + Sums::row(0), Sums::row_spacing, n_},
                                           terms);
    Panel<T, Sums::b_columns, steps, part> across(
        call_.problem, a, {first + Sums::b_column(0), Sums::b_column_spacing, n_}, terms);
    Sums sums;
    BASALT_NO_UNROLL
    for (int term = first_column_in(top); term < first; term += steps * Sums::depth) {
      down.load_next();
      across.load_next();
      BASALT_UNROLL
      for (int step = 0; step < steps; ++step)
        sums.add([&](int r) { return down(r, step); },
                 [&](int c) { return conjugate_if(true, across(c, step)); });
    }
    return sums;
  }

  Call call_;
  Layout layout_;
  int n_;
  int kd_;
};

}  // namespace

std::optional<DensePlan> plan_block_cholesky(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    return first_fitting<DenseCall, BlockCholesky<T, DenseCall>>(problem, variant);
  });
}

std::optional<Plan> plan_wide_band_cholesky(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    return first_fitting<BandCall, BlockCholesky<T, BandCall>>(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
