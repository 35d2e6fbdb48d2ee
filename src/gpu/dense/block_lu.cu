// getrf and `inverse` with a block a member. The matrix stays in global memory, where the caches hold much of
// it, so that several members share a multiprocessor and hide each other's latencies.
#include "gpu/dense/lu_panels.hpp"
#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Rows, bool Inverts>
class BlockLu {
  using Factored = LuPanel<T, Rows>;
  using Panel = typename Factored::Panel;
  using Team = typename Factored::Team;
  using Elimination = typename Factored::Elimination;
  static constexpr int width = Factored::width;

  struct Layout : Factored::Layout {
    using Factored::Layout::Layout;
    /// The row of A that lies in each place.
    int origins = this->scratch.template reserve<int>(Inverts ? this->threads * Rows : 0);
  };

 public:
  static constexpr int max_threads = Team::max_threads;
  static constexpr int min_blocks = 1;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    if (variant.rows != Rows || !Layout::holds(problem.m)) return std::nullopt;
    const Layout layout(problem.m);
    return Grid{problem.count, layout.threads, layout.scratch.bytes()};
  }

  BlockLu(const DenseCall& call, const Variant& /*variant*/)
      : call_(call),
        layout_(call.problem.m),
        m_(static_cast<int>(call.problem.m)),
        n_(static_cast<int>(call.problem.n)) {}

  BASALT_DEVICE void operator()() const {
    BASALT_NO_UNROLL
    for (Index member = Thread::block(); member < call_.problem.count; member += Thread::blocks()) {
      Info info = 0;
      if constexpr (Inverts) {
        info = invert(member);
      } else {
        info = factor(member);
      }
      if (Thread::rank() == 0) call_.info[member] = info;
      Block::sync();
    }
  }

 private:
  static BASALT_DEVICE OperandView<T> by_columns(const Operand& operand, Index member) {
    return {operand.members.at<T>(member), 1, operand.column_step, false};
  }

  [[nodiscard]] BASALT_DEVICE Info factor(Index member) const {
    const OperandView<T> a = by_columns(call_.a, member);
    auto* const pivots = call_.pivots.at<Pivot>(member);
    const Factored factored(layout_);
    Info info = 0;
    BASALT_NO_UNROLL
    for (int first = 0; first < std::min(m_, n_); first += width) {
      const OperandView<T> rest = a.from(first, first);
      const int rows = m_ - first;
      const int columns = std::min(n_ - first, +width);
      const Team team(*scratch_at<typename Team::Buffers>(layout_.buffers), rows);
      const auto own_columns = [&](int r) { return Team::row(r) < rows ? columns : 0; };
      Panel panel;
      panel.load(rest, [](int r) { return Team::row(r); }, own_columns);
      Elimination elimination(team, rows);
      elimination.factor(team, panel, columns,
                         [&](int r, int k, T entry) { factored.shared.panel(Team::row(r), k) = entry; });
      if (info == 0 && elimination.info != 0) info = first + elimination.info;

      factored.settle(team, elimination, panel, rows, columns, pivots + first, first);
      if (team.has_rows()) panel.store(rest, [&](int r) { return elimination.position[r]; }, own_columns);
      Block::sync();
      factored.update(rest.from(0, columns), rows, n_ - first - columns);
    }
    swap_left(a, pivots);
    return info;
  }

  /// Gives each panel of L the swaps of all later ones, in one pass.
  BASALT_DEVICE void swap_left(const OperandView<T>& a, const Pivot* pivots) const {
    const int steps = std::min(m_, n_);
    std::array<int, Rows> sources;
    Panel::for_each_row([&](int r) { sources[r] = Team::row(r); });
    BASALT_NO_UNROLL
    for (int first = (steps - 1) / width * width; first > 0; first -= width) {
      for (int j = std::min(first + width, steps) - 1; j >= first; --j)
        Panel::for_each_row([&](int r) { sources[r] = across_swap(sources[r], j, pivots[j] - 1); });
      const auto moved = [&](int r) { return sources[r] == Team::row(r) ? 0 : width; };
      Panel panel;
      panel.load(a.from(0, first - width), [&](int r) { return sources[r]; }, moved);
      Block::sync();
      panel.store(a.from(0, first - width), [](int r) { return Team::row(r); }, moved);
    }
  }

  [[nodiscard]] BASALT_DEVICE Info invert(Index member) const {
    const OperandView<T> x = by_columns(call_.b, member);
    OperandView<T> from = by_columns(call_.a, member);
    const Factored factored(layout_);
    int* const origins = scratch_at<int>(layout_.origins);
    const Team team(*scratch_at<typename Team::Buffers>(layout_.buffers), n_);
    const bool wants_determinant = call_.log_abs != nullptr || call_.sign != nullptr;
    Determinant<T> determinant;
    Info info = 0;
    BASALT_NO_UNROLL
    for (int first = 0; first < n_; first += width) {
      const int columns = std::min(n_ - first, +width);
      std::array<int, Rows> own_origins;
      Panel::for_each_row([&](int r) { own_origins[r] = first == 0 ? Team::row(r) : origins[Team::row(r)]; });
      Panel panel;
      panel.load(
          from.from(0, first), [](int r) { return Team::row(r); },
          [&](int r) { return Team::row(r) < n_ ? columns : 0; });
      Elimination elimination(team, n_);
      elimination.invert(team, panel, first, columns, wants_determinant ? &determinant : nullptr);
      info = first_failure(info, elimination.info);

      Panel::for_each_row([&](int r) {
        const int row = elimination.position[r];
        origins[row] = own_origins[r];
        BASALT_UNROLL
        for (int c = 0; c < width; ++c) {
          const int k = (c + columns) % width;
          factored.shared.panel(row, k) = k < columns ? zero<T>() - panel.entries[r][c] : zero<T>();
          T* const address = &x.stored(row, first + k);
          if (row < n_ && k < columns) *address = panel.entries[r][c];
        }
      });
      factored.note_moves(elimination, first);
      Block::sync();
      update_others(factored, from, x, first, columns, origins);
      from = x;
    }
    if (wants_determinant) determinant.store(Block{}, call_, member, Thread::rank() == 0);
    swap_columns(x, origins, info != 0);
    return info;
  }

  /// The first panel of an inverse that is not in place takes A's rows from where they lie.
  BASALT_DEVICE void update_others(const Factored& factored, const OperandView<T>& from,
                                   const OperandView<T>& x, int first, int steps, const int* origins) const {
    const bool is_in_place = from.origin == x.origin;
    const auto old_row = [&](int i) {
      const int origin = origins[i];
      return i >= first && i < first + steps ? -1 : select(is_in_place, i, origin);
    };
    BASALT_NO_UNROLL
    for (int left = first == 0 ? steps : 0; left < n_;) {
      const int columns = std::min((left < first ? first : n_) - left, factored.shared.capacity);
      factored.gather(from.from(0, left), first, steps, columns, is_in_place);
      factored.shared.subtract(x.from(0, left), 0, n_, columns, steps, from.from(0, left), old_row);
      left += columns + (left + columns == first ? steps : 0);
    }
  }

  /// The inverse of the swapped matrix has its columns swapped. The block holds `width` whole rows at a time.
  BASALT_DEVICE void swap_columns(const OperandView<T>& x, const int* origins, bool has_failed) const {
    const int spacing = Thread::block_size() / width;
    BASALT_NO_UNROLL
    for (int top = 0; top < n_; top += width) {
      const int i = top + Thread::rank() % width;
      Panel held;
      const auto for_each_held = [&](const auto& function) {
        for_each_of<Rows, width>([&](int r, int c) {
          const int j = Thread::rank() / width + (r * width + c) * spacing;
          function(held.entries[r][c], j, i < n_ && j < n_);
        });
      };
      for_each_held([&](T& entry, int j, bool exists) { entry = load_if(exists, &x.stored(i, j)); });
      Block::sync();
      for_each_held([&](const T& entry, int j, bool exists) {
        T* const address = &x.stored(i, origins[j]);
        if (exists) *address = select(has_failed, not_a_number<T>(), entry);
      });
    }
  }

  DenseCall call_;
  Layout layout_;
  int m_;
  int n_;
};

}  // namespace

std::optional<DensePlan> plan_block_lu(const Problem& problem, const Variant& variant) {
  // Columns are counted in an int, with room to step past the end.
  if (problem.n >= Index{1} << 30) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
#ifdef BASALT_MINIMAL_KERNELS
    return problem.routine == Routine::Inverse
               ? first_fitting<DenseCall, BlockLu<T, 2, true>>(problem, variant)
               : first_fitting<DenseCall, BlockLu<T, 2, false>>(problem, variant);
#else
    return problem.routine == Routine::Inverse
               ? first_fitting<DenseCall, BlockLu<T, 1, true>, BlockLu<T, 2, true>>(problem, variant)
               : first_fitting<DenseCall, BlockLu<T, 1, false>, BlockLu<T, 2, false>, BlockLu<T, 4, false>>(problem, variant);
#endif
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
