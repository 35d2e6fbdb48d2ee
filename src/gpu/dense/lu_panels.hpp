// The parts of a blocked LU by one block that dense and band matrices share.
#pragma once

#include "gpu/dense/panel_elimination.hpp"
#include "gpu/dense/shared_panel.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// A factored panel in shared memory, with its row swaps.
template <class T, int Rows>
class LuPanel {
 public:
  static constexpr int width = widest_panel<T> / Rows;
  using Panel = RowPanel<T, Rows, width>;
  using Team = BlockRows<T, Rows, width>;
  using Elimination = PanelElimination<T, Rows, width>;

  /// How the swaps move the diagonal block's rows.
  struct Moves {
    std::array<int, width> sources;
    std::array<int, width> targets;
  };

  struct Layout : PanelLayout<T, Rows, width> {
    using PanelLayout<T, Rows, width>::PanelLayout;
    int moves = this->scratch.template reserve<Moves>(1);
  };

  /// In a dense matrix every entry has a place.
  struct AllStored {
    BASALT_DEVICE bool operator()(int /*i*/, int /*j*/) const { return true; }
  };

  SharedPanel<T, width> shared;

  BASALT_DEVICE explicit LuPanel(const Layout& layout)
      : shared(layout), moves_(*scratch_at<Moves>(layout.moves)) {}

  /// Takes what the elimination left in the rows of `shared.panel` to the rows that they were swapped to, and
  /// leaves it in `panel` too. `pivots` begins with that of row `first`, the panel's top.
  BASALT_DEVICE void settle(const Team& team, const Elimination& elimination, Panel& panel, int rows,
                            int columns, Pivot* pivots, int first) const {
    panel.load(
        shared.panel.view(), [](int r) { return Team::row(r); },
        [&](int r) { return Team::row(r) < rows ? columns : 0; });
    Block::sync();
    if (!team.has_rows()) return;
    const auto new_row = [&](int r) { return elimination.position[r]; };
    panel.store(shared.panel.view(), new_row, [](int /*r*/) { return width; });
    note_moves(elimination, 0);
    Panel::for_each_row([&](int r) {
      if (new_row(r) < std::min(rows, columns)) pivots[new_row(r)] = first + elimination.swapped_from[r] + 1;
    });
  }

  BASALT_DEVICE void note_moves(const Elimination& elimination, int first) const {
    const auto is_in_block = [&](int row) { return row >= first && row < first + width; };
    Panel::for_each_row([&](int r) {
      const int target = elimination.position[r];
      if (is_in_block(target)) moves_.sources[target - first] = Team::row(r);
      if (is_in_block(Team::row(r))) moves_.targets[Team::row(r) - first] = target;
    });
  }

  /// The lowest row that became one of the first `steps` pivot rows.
  [[nodiscard]] BASALT_DEVICE int last_source(int steps) const {
    return static_cast<int>(Thread::warp_max(moves_.sources[std::min(Warp::rank(), steps - 1)]));
  }

  /// Swaps and eliminates in the columns right of the panel. Entries for which `is_stored(i, j)` is false are
  /// zeros that stay so, and lie in the first `width` rows.
  template <class IsStored = AllStored>
  BASALT_DEVICE void update(const OperandView<T>& right, int rows, int all_columns,
                            const IsStored& is_stored = {}) const {
    const int steps = std::min(rows, +width);
    BASALT_NO_UNROLL
    for (int left = 0; left < all_columns; left += shared.capacity) {
      const int columns = std::min(all_columns - left, shared.capacity);
      const OperandView<T> c = right.from(0, left);
      const auto in_c = [&](int i, int j) { return is_stored(i, left + j); };
      gather(c, 0, steps, columns, true, in_c);
      shared.solve(columns, {}, shared.panel, [](int /*k*/, T x) { return x; });
      const int k = Thread::rank() % width;
      for (int j = Thread::rank() / width; j < (k < steps ? columns : 0); j += Thread::block_size() / width) {
        if (in_c(k, j)) c.stored(k, j) = shared.weights(k, j);
      }
      shared.subtract(c, steps, rows, columns, width);
    }
  }

  /// Takes the `steps` pivot rows for weights. If it `swaps`, the rows that they displace go to their places.
  template <class IsStored = AllStored>
  BASALT_DEVICE void gather(const OperandView<T>& matrix, int first, int steps, int columns, bool swaps,
                            const IsStored& is_stored = {}) const {
    constexpr int together = sizeof(T) == 16 ? 8 : 16;
    const int k = Thread::rank() % width;
    const int source = moves_.sources[k];
    const int target = moves_.targets[k];
    const bool is_displaced = swaps && k < steps && target >= first + steps;
    const int spacing = Thread::block_size() / width;
    BASALT_NO_UNROLL
    for (int left = 0; left < columns; left += together * spacing) {
      const int own = left + Thread::rank() / width;
      const auto for_each_column = [&](const auto& function) {
        T* column = &matrix.stored(0, own);
        BASALT_UNROLL
        for (int c = 0; c < together; ++c, column += spacing * matrix.column_step)
          function(c, column, own + c * spacing);
      };
      std::array<T, together> displaced;
      for_each_column([&](int c, const T* column, int j) {
        if (j < columns)
          Thread::copy_async(&shared.weights(k, j), column + source, k < steps && is_stored(source, j));
        displaced[c] = load_if(j < columns && is_displaced && is_stored(first + k, j), column + first + k);
      });
      Thread::commit_copies();
      Thread::wait_copies<0>();
      // A column's rows all lie in one warp.
      Warp::sync();
      for_each_column([&](int c, T* column, int j) {
        if (j < columns && is_displaced) column[target] = displaced[c];
      });
    }
    Block::sync();
  }

 private:
  Moves& moves_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
