// The threads that share a RowPanel: some lanes of a warp, or a block. Both have the same functions.
#pragma once

#include "gpu/dense/row_panel.hpp"
#include "gpu/lane_pivot.hpp"
#include "gpu/plan.hpp"
#include "kernels/team.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <class T>
struct TeamPivot {
  ChosenPivot<T> chosen;
  /// The winning candidate's.
  int order;
  bool is_own;
};

/// The first entry of a column, and the sum of squares of those below it.
template <class T>
struct HeadAndTail {
  T head;
  RealOf<T> tail;
};

/// Sums `Count` values over as many lanes. A lane gets the total of value number `rank % Count`. Each round
/// halves the values that a lane holds, so that this takes about one shuffle a value.
template <class T, std::size_t Count>
BASALT_DEVICE T fold(const std::array<T, Count>& values) {
  constexpr int half = Count / 2;
  if constexpr (Count == 1) {
    return values[0];
  } else {
    const bool keeps_upper = (Warp::rank() & half) != 0;
    std::array<T, half> kept;
    BASALT_UNROLL
    for (int i = 0; i < half; ++i) {
      kept[i] = select(keeps_upper, values[half + i], values[i]) +
                Warp::shuffle(select(keeps_upper, values[i], values[half + i]), Warp::rank() ^ half);
    }
    return fold(kept);
  }
}

/// `Size` lanes, a power of two. All teams of a warp work in step.
template <int Size>
class LaneRows : public LaneTeam<Size> {
 public:
  static constexpr int lanes = Size;

  [[nodiscard]] BASALT_DEVICE int row(int r) const { return this->rank() + r * Size; }
  static BASALT_DEVICE bool has_rows() { return true; }
  static BASALT_DEVICE void sync() { Warp::sync(); }
  static BASALT_DEVICE bool in_any_lane(bool condition) { return Thread::ballot(condition) != 0; }

  /// The value of the lane that has row `row`.
  template <class T>
  [[nodiscard]] BASALT_DEVICE T from_row(T value, int row) const {
    return Warp::shuffle(value, Warp::rank() - this->rank() + (row & (Size - 1)));
  }

  template <class T>
  [[nodiscard]] BASALT_DEVICE TeamPivot<T> choose(const Candidate<T>& own) const {
    const ChosenPivot<T> chosen = choose_pivot<T, Size>(*this, own, own.value);
    return {chosen, Warp::shuffle(own.order, chosen.lane), own.exists && chosen.lane == Warp::rank()};
  }

  /// The pivot row, for `RowPanel::advance`. It is row `r` of the thread that owns it.
  template <class Panel, class T>
  static BASALT_DEVICE auto pivot_row(const Panel& panel, int r, const TeamPivot<T>& pivot, int /*leading*/,
                                      int /*trailing*/) {
    return Panel::by_entries(
        [&panel, r, lane = pivot.chosen.lane](int c) { return Warp::shuffle(panel.pick(r, c), lane); });
  }

  template <class Panel, class Real>
  [[nodiscard]] BASALT_DEVICE auto head_and_tail(const Panel& panel, int row, Real squares) const {
    const auto head = from_row(panel.pick(row / Size, 0), row);
    return HeadAndTail<std::remove_const_t<decltype(head)>>{head, sum_of_lanes<Size>(squares)};
  }

  /// Returns a function from a column to `factor` times its total, given each chunk's totals over `lanes`.
  template <int Chunk, class T, std::size_t Chunks>
  [[nodiscard]] BASALT_DEVICE auto totals(std::array<T, Chunks> folded, T factor) const {
    BASALT_UNROLL
    for (T& total : folded) total = total * factor;
    return [this, folded](int c) { return from_row(folded[c / Chunk], c % Chunk); };
  }
};

/// A warp has consecutive rows, so that warps run out of work one by one as the panels grow shorter. Every
/// step has two barriers, which keep each buffer from being written while it is read.
template <class T, int Rows, int Width>
class BlockRows {
 public:
  static constexpr int lanes = warp_size;
  static constexpr int max_threads = 512;

  struct alignas(16) Buffers {
    static constexpr int warps = max_threads / warp_size;

    std::array<T, Width> pivot_row;
    std::array<T, warps> values;
    std::array<int, warps> orders;
    T head;
  };

  static int threads_for(Index rows) {
    return static_cast<int>(ceil_div(rows, Index{Rows} * warp_size)) * warp_size;
  }
  static BASALT_DEVICE int row(int r) {
    return (Thread::rank() - Warp::rank()) * Rows + r * warp_size + Warp::rank();
  }

  /// `partial_sums` has room for `Width` values a warp, if `totals` is to be called.
  BASALT_DEVICE BlockRows(Buffers& buffers, int rows, T* partial_sums = nullptr)
      : buffers_(buffers), partial_sums_(partial_sums), warps_(ceil_div(rows, Rows * warp_size)) {}

  [[nodiscard]] BASALT_DEVICE bool has_rows() const { return warp_ < warps_; }
  static BASALT_DEVICE void sync() { Block::sync(); }
  /// The conditions that are asked about are the same in all threads.
  static BASALT_DEVICE bool in_any_lane(bool condition) { return condition; }

  [[nodiscard]] BASALT_DEVICE TeamPivot<T> choose(const Candidate<T>& own) const {
    const bool leads_warp = has_rows() && choose_lane(own) == Warp::rank();
    if (leads_warp) {
      buffers_.values[warp_] = own.value;
      buffers_.orders[warp_] = own.exists ? own.order : -1;
    }
    sync();
    if (!has_rows()) return {};
    const int warp = std::min(Warp::rank(), warps_ - 1);
    const int order = buffers_.orders[warp];
    TeamPivot<T> pivot = LaneRows<warp_size>().choose(
        Candidate<T>{buffers_.values[warp], order, order >= 0 && warp == Warp::rank()});
    pivot.is_own = leads_warp && own.exists && pivot.chosen.lane == warp_;
    return pivot;
  }

  [[nodiscard]] BASALT_DEVICE auto pivot_row(const RowPanel<T, Rows, Width>& panel, int r,
                                             const TeamPivot<T>& pivot, int leading, int trailing) const {
    T* const shared = buffers_.pivot_row.data();
    // The other warps branch around the stores, which would cost them time even if no lane took part.
    if (Thread::ballot(pivot.is_own) != 0) {
      panel.for_each_chunk(leading, trailing, [&](int first) {
        if (pivot.is_own)
          Piece<T>::template write<RowPanel<T, Rows, Width>::chunk>(shared, first,
                                                                    [&](int c) { return panel.pick(r, c); });
      });
    }
    sync();
    return [shared](int first) {
      return Piece<T>::template read<RowPanel<T, Rows, Width>::chunk>(shared, first);
    };
  }

  /// The head lies in the first warp.
  [[nodiscard]] BASALT_DEVICE HeadAndTail<T> head_and_tail(const RowPanel<T, Rows, Width>& panel, int row,
                                                           RealOf<T> squares) const {
    if (has_rows()) {
      squares = sum_of_lanes<warp_size>(squares);
      if (Warp::rank() == 0) buffers_.values[warp_] = T(squares);
      if (Thread::rank() == row) buffers_.head = panel.entries[0][0];
    }
    sync();
    RealOf<T> tail = 0;
    for (int warp = 0; warp < warps_; ++warp) tail += real(buffers_.values[warp]);
    return {buffers_.head, tail};
  }

  template <int Chunk, std::size_t Chunks>
  [[nodiscard]] BASALT_DEVICE auto totals(const std::array<T, Chunks>& folded, T factor) const {
    const int column = Warp::rank() % Width;
    T total = folded[0];
    BASALT_UNROLL
    for (int chunk = 1; chunk < int{Chunks}; ++chunk)
      total = select(column / Chunk == chunk, folded[chunk], total);
    if (has_rows() && Warp::rank() < Width) partial_sums_[warp_ * Width + column] = total;
    sync();
    total = zero<T>();
    for (int warp = 0; warp < (has_rows() ? warps_ : 0); ++warp)
      total = total + partial_sums_[warp * Width + column];
    return [total = total * factor](int c) { return Warp::shuffle(total, c); };
  }

 private:
  Buffers& buffers_;
  T* partial_sums_;
  int warps_;
  int warp_ = Warp::index();
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
