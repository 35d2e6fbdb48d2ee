// gbtrf of wide bands with a block a member: a dense LU of the window, a panel at a time. The window stays in
// global memory, where the caches hold it.
#include "gpu/band/plans.hpp"
#include "gpu/dense/lu_panels.hpp"
#include "kernels/band_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Rows>
class BlockedBand {
  using Factored = LuPanel<T, Rows>;
  using Panel = typename Factored::Panel;
  using Team = typename Factored::Team;
  using Layout = typename Factored::Layout;
  static constexpr int width = Factored::width;

 public:
  static constexpr int max_threads = Team::max_threads;
  static constexpr int min_blocks = 1;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    if (variant.rows != Rows || !Layout::holds(rows_for(problem, variant))) return std::nullopt;
    const Layout layout(rows_for(problem, variant));
    return Grid{problem.count, layout.threads, layout.scratch.bytes()};
  }

  BlockedBand(const BandCall& call, const Variant& variant)
      : call_(call), shape_(call.problem), layout_(rows_for(call.problem, variant)) {}

  BASALT_DEVICE void operator()() const {
    BASALT_NO_UNROLL
    for (Index member = Thread::block(); member < call_.problem.count; member += Thread::blocks()) {
      const Info info = factor(band_of<T>(call_, member), call_.pivots.at<Pivot>(member));
      if (Thread::rank() == 0) call_.info[member] = info;
      Block::sync();
    }
  }

 private:
  /// Threads beyond the panel's rows help with the update.
  static Index rows_for(const Problem& problem, const Variant& variant) {
    return std::max<Index>(BandShape<>(problem).lower + width, Index{variant.threads} * Rows);
  }

  [[nodiscard]] BASALT_DEVICE Info factor(MatrixView<T> a, Pivot* pivots) const {
    const Factored factored(layout_);
    Info info = 0;
    int cleared = 0;
    int end_column = 0;  // From it on, the pivot rows so far hold only zeros.
    BASALT_NO_UNROLL
    for (int first = 0; first < shape_.steps(); first += width) {
      const int reached = std::min(first + width + shape_.reach, shape_.factor_columns());
      clear_fill_in(Block{}, shape_, a, cleared, reached);
      cleared = reached;
      Block::sync();

      const int rows = std::min(shape_.m - first, width + shape_.lower);
      const Info found = factor_panel(factored, a, pivots, first, rows);
      if (info == 0 && found != 0) info = first + found;
      Block::sync();

      const int last_row = first + factored.last_source(std::min(rows, +width));
      end_column = std::max(end_column, std::min(last_row + shape_.upper + 1, reached));
      factored.update({&a(first, first + width), 1, a.ld, false}, rows, end_column - first - width,
                      [&](int i, int j) { return j + width - i <= shape_.reach; });
    }
    return info;
  }

  /// Later swaps do not reach a band's multipliers, so each goes to the row that it has at its own step.
  [[nodiscard]] BASALT_DEVICE Info factor_panel(const Factored& factored, MatrixView<T> a, Pivot* pivots,
                                                int first, int rows) const {
    const int columns = std::min(shape_.n - first, +width);
    const Team team(*scratch_at<typename Team::Buffers>(layout_.buffers), rows);
    const MatrixView<T> window{&a(first, first), a.ld};
    const auto is_stored = [&](int i, int j) { return shape_.in_factors(first + i, first + j); };
    Panel panel;
    for_each_of<Rows, width>([&](int r, int k) {
      panel.entries[r][k] = load_if(is_stored(Team::row(r), k), &window(Team::row(r), k));
    });
    typename Factored::Elimination elimination(team, rows, shape_.lower);
    elimination.factor(team, panel, columns, [&](int r, int k, T entry) {
      factored.shared.panel(Team::row(r), k) = entry;
      if (is_stored(elimination.position[r], k)) window(elimination.position[r], k) = entry;
    });
    factored.settle(team, elimination, panel, rows, columns, pivots + first, first);
    return elimination.info;
  }

  BandCall call_;
  BandShape<int> shape_;
  Layout layout_;
};

}  // namespace

std::optional<Plan> plan_band_blocked(const Problem& problem, const Variant& variant) {
  if (problem.routine != Routine::Gbtrf || !has_int_indices(problem)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<BandCall, BlockedBand<T, 2>>(problem, variant);
#else
    return first_fitting<BandCall, BlockedBand<T, 1>, BlockedBand<T, 2>>(problem, variant);
#endif
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
