// getrf and `inverse` with a block a member. The matrix stays in global memory, where the caches hold much of
// it, so that several members share a multiprocessor and hide each other's latencies.
#include "gpu/dense/panel_elimination.hpp"
#include "gpu/dense/plans.hpp"
#include "gpu/dense/shared_panel.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Rows, bool Inverts>
class BlockLu {
  static constexpr int width = widest_panel<T> / Rows;
  using Panel = RowPanel<T, Rows, width>;
  using Team = BlockRows<T, Rows, width>;
  using Shared = SharedPanel<T, width>;
  using Elimination = PanelElimination<T, Rows, width>;

  /// How a panel's swaps move its diagonal block's rows.
  struct Moves {
    std::array<int, width> sources;
    std::array<int, width> targets;
  };

  struct Layout : PanelLayout<T, Rows, width> {
    using PanelLayout<T, Rows, width>::PanelLayout;
    int moves = this->scratch.template reserve<Moves>(1);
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
    const Shared shared(layout_);
    Moves& moves = *scratch_at<Moves>(layout_.moves);
    Info info = 0;
    BASALT_NO_UNROLL
    for (int first = 0; first < std::min(m_, n_); first += width) {
      const OperandView<T> rest = a.from(first, first);
      const int rows = m_ - first;
      const int columns = std::min(n_ - first, +width);
      const Team team(*scratch_at<typename Team::Buffers>(layout_.buffers), rows);
      const auto own_row = [](int r) { return Team::row(r); };
      const auto own_columns = [&](int r) { return Team::row(r) < rows ? columns : 0; };
      Panel panel;
      panel.load(rest, own_row, own_columns);
      Elimination elimination(team, rows);
      elimination.factor(team, panel, columns,
                         [&](int r, int k, T entry) { shared.panel(Team::row(r), k) = entry; });
      if (info == 0 && elimination.info != 0) info = first + elimination.info;

      panel.load(shared.panel.view(), own_row, own_columns);
      Block::sync();
      if (team.has_rows()) {
        const auto new_row = [&](int r) { return elimination.position[r]; };
        panel.store(shared.panel.view(), new_row, [](int /*r*/) { return width; });
        panel.store(rest, new_row, own_columns);
        note_moves(moves, elimination, 0);
        Panel::for_each_row([&](int r) {
          if (new_row(r) < std::min(rows, columns))
            pivots[first + new_row(r)] = first + elimination.swapped_from[r] + 1;
        });
      }
      Block::sync();
      update_right(shared, moves, rest.from(0, columns), rows, n_ - first - columns);
    }
    swap_left(a, pivots);
    return info;
  }

  static BASALT_DEVICE void update_right(const Shared& shared, const Moves& moves,
                                         const OperandView<T>& right, int rows, int all_columns) {
    const int steps = std::min(rows, +width);
    BASALT_NO_UNROLL
    for (int left = 0; left < all_columns; left += shared.capacity) {
      const int columns = std::min(all_columns - left, shared.capacity);
      const OperandView<T> c = right.from(0, left);
      gather(shared, moves, c, 0, steps, columns, true);
      shared.solve(columns, {}, shared.panel, [](int /*k*/, T x) { return x; });
      const int k = Thread::rank() % width;
      for (int j = Thread::rank() / width; j < (k < steps ? columns : 0); j += Thread::block_size() / width)
        c.stored(k, j) = shared.weights(k, j);
      shared.subtract(c, steps, rows, columns, width);
    }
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
    const Shared shared(layout_);
    Moves& moves = *scratch_at<Moves>(layout_.moves);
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
          shared.panel(row, k) = k < columns ? zero<T>() - panel.entries[r][c] : zero<T>();
          T* const address = &x.stored(row, first + k);
          if (row < n_ && k < columns) *address = panel.entries[r][c];
        }
      });
      note_moves(moves, elimination, first);
      Block::sync();
      update_others(shared, moves, from, x, first, columns, origins);
      from = x;
    }
    if (wants_determinant) determinant.store(Block{}, call_, member, Thread::rank() == 0);
    swap_columns(x, origins, info != 0);
    return info;
  }

  /// The first panel of an inverse that is not in place takes A's rows from where they lie.
  BASALT_DEVICE void update_others(const Shared& shared, const Moves& moves, const OperandView<T>& from,
                                   const OperandView<T>& x, int first, int steps, const int* origins) const {
    const bool is_in_place = from.origin == x.origin;
    const auto old_row = [&](int i) {
      const int origin = origins[i];
      return i >= first && i < first + steps ? -1 : select(is_in_place, i, origin);
    };
    BASALT_NO_UNROLL
    for (int left = first == 0 ? steps : 0; left < n_;) {
      const int columns = std::min((left < first ? first : n_) - left, shared.capacity);
      gather(shared, moves, from.from(0, left), first, steps, columns, is_in_place);
      shared.subtract(x.from(0, left), 0, n_, columns, steps, from.from(0, left), old_row);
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

  static BASALT_DEVICE void note_moves(Moves& moves, const Elimination& elimination, int first) {
    const auto is_in_block = [&](int row) { return row >= first && row < first + width; };
    Panel::for_each_row([&](int r) {
      const int target = elimination.position[r];
      if (is_in_block(target)) moves.sources[target - first] = Team::row(r);
      if (is_in_block(Team::row(r))) moves.targets[Team::row(r) - first] = target;
    });
  }

  /// Takes the `steps` pivot rows for weights. If it `swaps`, the rows that they displace go to their places.
  static BASALT_DEVICE void gather(const Shared& shared, const Moves& moves, const OperandView<T>& matrix,
                                   int first, int steps, int columns, bool swaps) {
    constexpr int together = sizeof(T) == 16 ? 8 : 16;
    const int k = Thread::rank() % width;
    const int source = moves.sources[k];
    const int target = moves.targets[k];
    const bool is_displaced = swaps && k < steps && target >= first + steps;
    const int spacing = Thread::block_size() / width;
    BASALT_NO_UNROLL
    for (int left = 0; left < columns; left += together * spacing) {
      const int own = left + Thread::rank() / width;
      const auto for_each_column = [&](const auto& function) {
        T* column = &matrix.stored(0, own);
        BASALT_UNROLL
        for (int c = 0; c < together; ++c, column += spacing * matrix.column_step)
          function(c, column, own + c * spacing < columns);
      };
      std::array<T, together> displaced;
      for_each_column([&](int c, const T* column, bool exists) {
        if (exists) Thread::copy_async(&shared.weights(k, own + c * spacing), column + source, k < steps);
        displaced[c] = load_if(exists && is_displaced, column + first + k);
      });
      Thread::commit_copies();
      Thread::wait_copies<0>();
      // A column's rows all lie in one warp.
      Warp::sync();
      for_each_column([&](int c, T* column, bool exists) {
        if (exists && is_displaced) column[target] = displaced[c];
      });
    }
    Block::sync();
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
    return problem.routine == Routine::Inverse ? first_dense_plan<BlockLu<T, 2, true>>(problem, variant)
                                               : first_dense_plan<BlockLu<T, 2, false>>(problem, variant);
#else
    return problem.routine == Routine::Inverse
               ? first_dense_plan<BlockLu<T, 1, true>, BlockLu<T, 2, true>>(problem, variant)
               : first_dense_plan<BlockLu<T, 1, false>, BlockLu<T, 2, false>, BlockLu<T, 4, false>>(problem, variant);
#endif
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
