// A finished panel in shared memory, and what a block does with it to the other columns.
#pragma once

#include "gpu/dense/row_teams.hpp"
#include "gpu/warp_product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Columns that begin at multiples of 16 bytes, so that neighbouring entries load together.
template <class T>
struct SharedColumns {
  T* origin;
  int pitch;

  /// With this many entries after a multiple of 32, the factors of a product load without bank conflicts.
  static constexpr int padding = 32 / sizeof(T);

  [[nodiscard]] BASALT_DEVICE T* column(int j) const { return origin + j * pitch; }
  BASALT_DEVICE T& operator()(int i, int j) const { return origin[i + j * pitch]; }
  [[nodiscard]] BASALT_DEVICE OperandView<T> view() const { return {origin, 1, pitch, false}; }
};

/// Solves with a lower triangle, in one thread. `divided(k, x)` divides by its diagonal.
template <class T, std::size_t Width, class Divided>
BASALT_DEVICE void substitute(std::array<T, Width>& x, const SharedColumns<T>& triangle,
                              const Divided& divided) {
  BASALT_UNROLL
  for (int k = 0; k < int{Width}; ++k) {
    x[k] = divided(k, x[k]);
    BASALT_UNROLL
    for (int first = 0; first < int{Width}; first += Piece<T>::size) {
      if (first + Piece<T>::size <= k + 1) continue;
      const auto piece = Piece<T>::template read<Piece<T>::size>(triangle.column(k), first);
      BASALT_UNROLL
      for (int i = first; i < first + Piece<T>::size; ++i) {
        if (i > k) x[i] = minus_product(x[i], piece[i - first], x[k]);
      }
    }
  }
}

/// Where a SharedPanel and its team lie in the scratch.
template <class T, int Rows, int Width>
struct PanelLayout {
  using Team = BlockRows<T, Rows, Width>;
  static constexpr int weights_pitch = Width + 16 / sizeof(T);

  int threads;
  int pitch;
  /// Columns that are updated at a time.
  int capacity;
  ScratchLayout scratch{};
  int reductions = scratch.reserve<std::byte>(Block::scratch_bytes(threads));
  int buffers = scratch.reserve<typename Team::Buffers>(1);
  int panel = scratch.reserve<T>(pitch * Width);
  int weights = scratch.reserve<T>(capacity * weights_pitch);

  static bool holds(Index rows) { return rows <= Index{Team::max_threads} * Rows; }

  explicit PanelLayout(Index rows)
      : threads(Team::threads_for(rows)),
        pitch(threads * Rows + SharedColumns<T>::padding),
        capacity(std::min(round_up(threads * Rows / 2, 32), threads)) {}
};

/// The panel P, and the weights Z with which it is subtracted from some columns C.
template <class T, int Width>
class SharedPanel {
  static constexpr int tile_rows = 32;
  static constexpr int tile_columns = is_complex<T> ? 8 : 16;

 public:
  SharedColumns<T> panel;
  SharedColumns<T> weights;
  int capacity;

  template <int Rows>
  BASALT_DEVICE explicit SharedPanel(const PanelLayout<T, Rows, Width>& layout)
      : panel{scratch_at<T>(layout.panel), layout.pitch},
        weights{scratch_at<T>(layout.weights), PanelLayout<T, Rows, Width>::weights_pitch},
        capacity(layout.capacity) {}

  /// How `project` left its sums: in `count` parts, `spacing` columns apart.
  struct Parts {
    int count = 1;
    int spacing = 0;
  };

  /// Z = P^H C. Few columns have their rows shared among the warps. P's rows are zero from `rows` to the end
  /// of a tile.
  [[nodiscard]] BASALT_DEVICE Parts project(const OperandView<T>& matrix, int rows, int columns) const {
    using Sums = WarpProduct<T, std::max(Width, 16), tile_columns>;
    const int across = ceil_div(columns, tile_columns);
    const Parts parts{
        std::max(std::min({warps() / across, capacity / (across * tile_columns), ceil_div(rows, tile_rows)}),
                 1),
        across * tile_columns};
    BASALT_NO_UNROLL
    for (int item = Warp::index(); item < across * parts.count; item += warps()) {
      const int part = item / across;
      const int left = (item - part * across) * tile_columns;
      Sums sums;
      BASALT_NO_UNROLL
      for (int top = part * tile_rows; top < rows; top += parts.count * tile_rows) {
        std::array<std::array<T, Sums::b_columns>, tile_rows / Sums::depth> loaded;
        for_each_of<tile_rows / Sums::depth, Sums::b_columns>([&](int step, int c) {
          const int i = top + step * Sums::depth + Sums::term();
          const int j = left + Sums::b_column(c);
          loaded[step][c] = load_if(i < rows && j < columns, &matrix.stored(i, j));
        });
        BASALT_UNROLL
        for (int step = 0; step < tile_rows / Sums::depth; ++step) {
          const int i = top + step * Sums::depth + Sums::term();
          sums.add([&](int r) { return conjugate_if(true, panel(i, Sums::row(r) % Width)); },
                   [&](int c) { return loaded[step][c]; });
        }
      }
      for_each_of<Sums::columns, Sums::rows>([&](int c, int r) {
        if (Sums::row(r) < Width) weights(Sums::row(r), item * tile_columns + Sums::column(c)) = sums(r, c);
      });
    }
    Block::sync();
    return parts;
  }

  /// Z = inverse(triangle) Z, with a thread a column.
  template <class Divided>
  BASALT_DEVICE void solve(int columns, Parts parts, const SharedColumns<T>& triangle,
                           const Divided& divided) const {
    if (Thread::rank() < columns) {
      std::array<T, Width> x{};
      BASALT_NO_UNROLL
      for (int part = 0; part < parts.count; ++part) {
        const auto from =
            Piece<T>::template read<Width>(weights.column(Thread::rank() + part * parts.spacing), 0);
        BASALT_UNROLL
        for (int k = 0; k < Width; ++k) x[k] = x[k] + from[k];
      }
      substitute(x, triangle, divided);
      Piece<T>::template write<Width>(weights.column(Thread::rank()), 0, [&](int k) { return x[k]; });
    }
    Block::sync();
  }

  /// C = D - P Z, for the rows from `first` to `rows`. Row i of D is row `old_row(i)` of `old`, or zero if
  /// that is negative. Only the first `terms` columns of P count; the others are zero, as are those rows of
  /// Z.
  template <class OldRow>
  BASALT_DEVICE void subtract(const OperandView<T>& matrix, int first, int rows, int columns, int terms,
                              const OperandView<T>& old, const OldRow& old_row) const {
    using Sums = WarpProduct<T, tile_rows, tile_columns>;
    const int down = ceil_div(rows - first, tile_rows);
    BASALT_NO_UNROLL
    for (int item = Warp::index(); item < down * ceil_div(columns, tile_columns); item += warps()) {
      const int top = first + item % down * tile_rows;
      const int left = item / down * tile_columns;
      const auto for_each_entry = [&](const OperandView<T>& of, const auto& place, const auto& function) {
        for_each_of<Sums::columns, Sums::rows>([&](int c, int r) {
          const int i = place(top + Sums::row(r));
          const int j = left + Sums::column(c);
          function(r, c, &of.stored(i, j),
                   static_cast<unsigned>(i) < static_cast<unsigned>(rows) && j < columns);
        });
      };
      std::array<std::array<T, Sums::columns>, Sums::rows> olds;
      for_each_entry(old, old_row,
                     [&](int r, int c, const T* entry, bool exists) { olds[r][c] = load_if(exists, entry); });
      Sums sums;
      const T* from_panel = &panel(top + Sums::row(0), Sums::term());
      const T* from_weights = &weights(Sums::term(), left + Sums::b_column(0));
      BASALT_UNROLL_TWICE
      for (int term = 0; term < terms; term += Sums::depth) {
        sums.add([&](int r) { return from_panel[r * Sums::row_spacing]; },
                 [&](int c) { return from_weights[c * Sums::b_column_spacing * weights.pitch]; });
        from_panel += Sums::depth * panel.pitch;
        from_weights += Sums::depth;
      }
      for_each_entry(
          matrix, [](int i) { return i; },
          [&](int r, int c, T* entry, bool exists) {
            if (exists) *entry = olds[r][c] - sums(r, c);
          });
    }
    Block::sync();
  }

  /// C -= P Z.
  BASALT_DEVICE void subtract(const OperandView<T>& matrix, int first, int rows, int columns,
                              int terms) const {
    subtract(matrix, first, rows, columns, terms, matrix, [](int i) { return i; });
  }

 private:
  static BASALT_DEVICE int warps() { return Thread::block_size() / warp_size; }
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
