// Band LU by a block, with a column of the window in each thread's registers.
//
// Step j works on rows j to j + lower and columns j to j + reach. Rows never move: `lower` of them lie in
// slots, a register each, and the incoming row j + lower takes the slot that the pivot row leaves. Column j
// goes through shared memory to the lanes, a slot each, which find the pivot and the multipliers. Its thread
// starts over with column j + reach.
//
// The band passes through a ring of columns in shared memory. Entry k of column c is read at step
// j = c - reach + k as A(j + lower, c), and replaced with U(j, c).
#pragma once

#include "gpu/band/plans.hpp"
#include "gpu/warp_pivot.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Puts `incoming` in `column[slot]` and returns what was there, for `slot` from Begin to End - 1. The whole
/// warp takes the same branches, which costs less than a select a register.
template <int Begin, int End, class T, std::size_t Size>
BASALT_DEVICE T replace(std::array<T, Size>& column, int slot, T incoming) {
  if constexpr (End - Begin <= 4) {
    T leaving = incoming;
    BASALT_UNROLL
    for (int i = Begin; i < End; ++i) {
      leaving = select(slot == i, column[i], leaving);
      column[i] = select(slot == i, incoming, column[i]);
    }
    return leaving;
  } else {
    constexpr int middle = Begin + round_up((End - Begin) / 2, 4);
    return slot < middle ? replace<Begin, middle>(column, slot, incoming)
                         : replace<middle, End>(column, slot, incoming);
  }
}

template <class T, int Slots, int Threads>
class WindowElimination {
  /// Columns between transfers, and how many such strips are on their way at a time.
  static constexpr int strip = Slots <= 8 ? 8 : 4;
  static constexpr int in_flight = Slots <= 8 || Slots > 16 ? 1 : 2;
  static constexpr int warps = Threads / warp_size;

  struct alignas(16) Column {
    Registers<T, Slots> entries;
  };

 public:
  struct Layout {
    int ring_strips;
    /// Even, so that a row of the window, at a stride of pitch - 1, meets every bank.
    int pitch;
    ScratchLayout scratch;
    int pivot_columns = scratch.reserve<Column>(2);
    int multipliers = scratch.reserve<Column>(warps);
    int ring;

    explicit Layout(const BandShape<int>& shape)
        : ring_strips(ceil_div(shape.reach, strip) + 1 + in_flight),
          pitch(round_up(shape.reach + 1, 2)),
          ring(scratch.reserve<T>(std::min(ring_strips, ceil_div(shape.n, strip)) * strip * pitch)) {}
  };

  /// Carries `rhs` through the forward solve, unless it is null.
  BASALT_DEVICE WindowElimination(const BandShape<int>& shape, const Layout& layout, MatrixView<T> a,
                                  Pivot* pivots, T* rhs)
      : shape_(shape), layout_(layout), a_(a), pivots_(pivots), rhs_(is_first_warp() ? rhs : nullptr) {}

  BASALT_DEVICE Info run() {
    BASALT_NO_UNROLL
    for (int i = 0; i < layout_.ring_strips; ++i) fetch(i * strip, ring() + i * strip * layout_.pitch);
    load_first_rows();

    T* staged = ring();
    BASALT_NO_UNROLL
    for (int first = 0; first < shape_.factor_columns(); first += strip) {
      rhs_incoming_ = rhs_prefetched_;
      rhs_prefetched_ = load_rhs(first + strip + shape_.lower + Warp::rank(), Warp::rank() < strip);
      Thread::wait_copies<in_flight>();
      sync();
      const T* bottom = staged + shape_.reach;
      BASALT_NO_UNROLL
      for (int j = first; j < std::min(first + strip, shape_.steps()); ++j, bottom += layout_.pitch) {
        step(j, *bottom);
        sync();
      }
      store(first, staged);
      fetch(first + layout_.ring_strips * strip, staged);
      staged = wrap(staged + strip * layout_.pitch);
    }
    return info_;
  }

  static BASALT_DEVICE void sync() { std::conditional_t<warps == 1, Warp, Block>::sync(); }
  static BASALT_DEVICE bool is_first_warp() { return warps == 1 || Thread::rank() < warp_size; }

 private:
  static constexpr int slots_each = ceil_div(Slots, warp_size);
  static constexpr int no_slot = Slots;
  static constexpr int no_row = std::numeric_limits<int>::max();

  static BASALT_DEVICE int slot_of(int i) { return i * warp_size + Warp::rank(); }

  [[nodiscard]] BASALT_DEVICE T* ring() const { return scratch_at<T>(layout_.ring); }
  [[nodiscard]] BASALT_DEVICE Column& pivot_column(int j) const {
    return scratch_at<Column>(layout_.pivot_columns)[warps == 1 ? 0 : j & 1];
  }

  [[nodiscard]] BASALT_DEVICE T* wrap(T* entry) const {
    const int size = layout_.ring_strips * strip * layout_.pitch;
    return entry >= ring() + size ? entry - size : entry;
  }

  [[nodiscard]] BASALT_DEVICE T load_rhs(int row, bool wanted) const {
    return rhs_ != nullptr && wanted && row < shape_.n ? rhs_[row] : zero<T>();
  }

  BASALT_DEVICE void load_first_rows() {
    const auto entry = [&](int i, int j) {
      return i < shape_.lower && shape_.in_matrix(i, j) ? a_(i, j) : zero<T>();
    };
    column_ = Thread::rank() < shape_.reach ? Thread::rank() + 1 : no_row;
    entry_ = ring() + (Thread::rank() + 1) * (layout_.pitch - 1) + shape_.reach;
    BASALT_UNROLL
    for (int i = 0; i < Slots; ++i) window_.entries[i] = entry(i, column_);
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i) {
      const int slot = slot_of(i);
      rows_[i] = slot < shape_.lower ? slot : no_row;
      rhs_window_[i] = load_rhs(slot, slot < shape_.lower);
      if (slot < Slots && is_first_warp()) pivot_column(0).entries[slot] = entry(slot, 0);
    }
    rhs_prefetched_ = load_rhs(shape_.lower + Warp::rank(), Warp::rank() < strip);
  }

  /// Thread k moves entry k of each column, so that it may refill what it has stored without a sync.
  BASALT_DEVICE void fetch(int first, T* staged) const {
    if (first < shape_.n) {
      const int k = Thread::rank();
      const int step = first - shape_.reach + k;
      const T* from = a_.column(first) + step + shape_.lower;
      const bool is_in_band = k >= shape_.reach - shape_.lower - shape_.upper;
      const int end = is_in_band ? std::min(shape_.n - first, shape_.m - shape_.lower - step) : 0;
      if (k < shape_.reach) {
        BASALT_UNROLL
        for (int c = 0; c < strip; ++c, from += a_.ld + 1) {
          Thread::copy_async(staged + c * layout_.pitch + k, from, -step <= c && c < end);
        }
      }
      if (k < strip) {
        const int j = first + k;
        Thread::copy_async(staged + k * layout_.pitch + shape_.reach, a_.column(j) + j + shape_.lower,
                           shape_.contains(j + shape_.lower, j));
      }
    }
    Thread::commit_copies();
  }

  BASALT_DEVICE void store(int first, const T* staged) const {
    const int k = Thread::rank();
    const int row = first - shape_.reach + k;
    T* to = a_.column(first) + row;
    const int end = k < shape_.reach ? std::min(shape_.n - first, shape_.m - row) : 0;
    BASALT_UNROLL
    for (int c = 0; c < strip; ++c, to += a_.ld + 1) {
      if (-row <= c && c < end) *to = staged[c * layout_.pitch + k];
    }
    if (const int j = first + k; k < strip && j < shape_.steps()) {
      a_(j, j) = kept_.diagonal;
      pivots_[j] = kept_.pivot_row + 1;
      if (rhs_ != nullptr) rhs_[j] = kept_.solved;
    }
  }

  /// `bottom` is A(j + lower, j), the one candidate that lies in no slot.
  BASALT_DEVICE void step(int j, T bottom) {
    const Column& pivot_entries = pivot_column(j);
    Registers<Candidate<T>, slots_each> candidates;
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i) {
      candidates[i] = {pivot_entries.entries[std::min(slot_of(i), Slots - 1)], rows_[i] - j,
                       rows_[i] < shape_.m};
    }
    const bool has_column = column_ < shape_.n;
    const T incoming = has_column ? *entry_ : zero<T>();

    const int best_slot = find_pivot_slot(candidates);
    const T best = pivot_entries.entries[best_slot];
    PivotSearch<T> search(best, of_slot(rows_, best_slot));
    const bool takes_bottom = search.offer(bottom, j + shape_.lower);
    const int pivot_slot = takes_bottom ? no_slot : best_slot;
    const T pivot = select(takes_bottom, bottom, best);
    const auto divisor = Divisor<T>::of(pivot);

    Column& multipliers =
        scratch_at<Column>(layout_.multipliers)[warps == 1 ? 0 : Thread::rank() / warp_size];
    Registers<T, slots_each> own_multipliers;
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i) {
      const bool is_refilled = slot_of(i) == best_slot && !takes_bottom;
      own_multipliers[i] = divisor.divide(select(is_refilled, bottom, candidates[i].value));
      if (slot_of(i) < Slots) multipliers.entries[slot_of(i)] = own_multipliers[i];
      rows_[i] = is_refilled ? j + shape_.lower : rows_[i] == j ? search.row : rows_[i];
      if (is_first_warp() && rows_[i] < shape_.m) a_(rows_[i], j) = own_multipliers[i];
    }

    const T u = replace<0, Slots>(window_.entries, pivot_slot, incoming);
    if (has_column) *entry_ = u;
    ++entry_;
    Warp::sync();
    BASALT_UNROLL
    for (int i = 0; i < Slots; ++i)
      window_.entries[i] = minus_product(window_.entries[i], multipliers.entries[i], u);
    if (column_ == j + 1) hand_over(j + 1);

    if (is_zero(pivot) && info_ == 0) info_ = j + 1;
    const T solved = rhs_ == nullptr ? zero<T>() : forward_step(j, pivot_slot, own_multipliers);
    if (Warp::rank() == j % strip) kept_ = {pivot, solved, search.row};
  }

  /// Gives up the next pivot column, and takes on the column that enters the window.
  BASALT_DEVICE void hand_over(int j) {
    pivot_column(j) = window_;
    BASALT_UNROLL
    for (T& entry : window_.entries) entry = zero<T>();
    column_ += shape_.reach;
    entry_ = wrap(entry_ + shape_.reach * (layout_.pitch - 1));
  }

  BASALT_DEVICE T forward_step(int j, int pivot_slot, const Registers<T, slots_each>& multipliers) {
    const T incoming = Warp::shuffle(rhs_incoming_, j % strip);
    const T solved = select(pivot_slot == no_slot, incoming, of_slot(rhs_window_, pivot_slot));
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i) {
      const T entry = select(slot_of(i) == pivot_slot, incoming, rhs_window_[i]);
      rhs_window_[i] = minus_product(entry, multipliers[i], solved);
    }
    return solved;
  }

  template <class Value>
  static BASALT_DEVICE Value of_slot(const Registers<Value, slots_each>& values, int slot) {
    return Warp::shuffle(select(slot < warp_size, values.front(), values.back()), slot);
  }

  /// A step's single results, which lane j % strip keeps until the strip is stored.
  struct Kept {
    T diagonal;
    T solved;
    int pivot_row;
  };

  const BandShape<int>& shape_;
  const Layout& layout_;
  MatrixView<T> a_;
  Pivot* pivots_;
  T* rhs_;

  // This thread's column: its number, its entries by slot, and its next entry in the ring.
  int column_ = 0;
  Column window_;
  T* entry_ = nullptr;

  // This lane's slots: the rows that LAPACK would have them in, and their right-hand sides.
  Registers<int, slots_each> rows_;
  Registers<T, slots_each> rhs_window_;

  T rhs_incoming_;
  T rhs_prefetched_;
  Kept kept_{};
  Info info_ = 0;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
