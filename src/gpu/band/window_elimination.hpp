// Band LU by a block, with a column of the window in each thread's registers.
//
// Step j works on rows j to j + lower and columns j to j + Reach. Rows never move: `lower` of them lie in
// slots, a register each, and the incoming row j + lower takes the slot that the pivot row leaves. Column j
// goes through shared memory to the lanes, a slot each, which find the pivot and the multipliers. Its thread
// starts over with column j + Reach.
//
// The band passes through a ring of columns in shared memory. Entry k of column c is read at step
// j = c - Reach + k as A(j + lower, c), and replaced with U(j, c).
#pragma once

#include "gpu/band/plans.hpp"
#include "gpu/lane_pivot.hpp"
#include "kernels/band_window.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// Puts `incoming` in `column[slot]` and returns what was there, or `incoming` if `slot` is past the end. The
/// whole warp takes the same branches, which costs less than a select a register.
template <int Begin, int End, class T, std::size_t Size>
BASALT_DEVICE T replace(std::array<T, Size>& column, int slot, T incoming) {
  if constexpr (End - Begin <= 2) {
    T leaving = incoming;
    BASALT_UNROLL
    for (int i = Begin; i < End; ++i) {
      leaving = select(slot == i, column[i], leaving);
      column[i] = select(slot == i, incoming, column[i]);
    }
    return leaving;
  } else {
    constexpr int middle = Begin + round_up((End - Begin) / 2, 2);
    return slot < middle ? replace<Begin, middle>(column, slot, incoming)
                         : replace<middle, End>(column, slot, incoming);
  }
}

/// For bands with at most `Slots` subdiagonals, whose U has at most `Reach` superdiagonals.
template <class T, int Slots, int Reach>
class WindowElimination {
 public:
  static constexpr int threads = round_up(Reach, warp_size);

  static constexpr int scratch_bytes(int n) {
    return sizeof(Shared) + sizeof(T) * pitch * std::min(ring_columns, round_up(n, strip));
  }

  /// Carries `rhs` through the forward solve if `solves`.
  BASALT_DEVICE WindowElimination(const BandShape<int>& shape, MatrixView<T> a, Pivot* pivots, T* rhs,
                                  bool solves)
      : shape_(shape), a_(a), pivots_(pivots), rhs_(rhs), solves_(solves && warp_ == 0) {}

  /// Returns the member's info to the first warp.
  BASALT_DEVICE Info run() {
    BASALT_NO_UNROLL
    for (int first = 0; first < ring_columns; first += strip) fetch(first, ring() + first * pitch);
    load_first_rows();

    int staged = 0;
    BASALT_NO_UNROLL
    for (int first = 0; first < shape_.factor_columns(); first += strip) {
      Thread::wait_copies<1>();
      sync();
      const int steps = std::min(+strip, shape_.steps() - first);
      BASALT_NO_UNROLL
      for (int i = 0; i < steps; ++i) {
        step(first + i, ring() + staged + i * pitch + Reach, shared().results[i]);
        sync();
      }
      store(first, ring() + staged);
      fetch(first + ring_columns, ring() + staged);
      staged = wrap(staged + strip * pitch);
    }
    return Warp::reduce(info_, [](Info a, Info b) { return first_failure(a, b); });
  }

  static BASALT_DEVICE void sync() { std::conditional_t<warps == 1, Warp, Block>::sync(); }
  static BASALT_DEVICE int warp() { return warps == 1 ? 0 : Warp::index(); }

 private:
  static constexpr int warps = threads / warp_size;
  /// Columns between transfers. The ring holds the strips under the window, and one on its way.
  static constexpr int strip = 8;
  static constexpr int ring_columns = round_up(Reach, strip) + 2 * strip;
  /// A column's entries, then b(c + lower). Even, so that a row, at a stride of pitch - 1, meets every bank.
  static constexpr int pitch = round_up(Reach + 2, 2);
  static constexpr int slots_each = ceil_div(Slots, warp_size);
  /// A slot and its order travel in one word.
  static constexpr int order_shift = 7;
  static constexpr int no_slot = (1 << order_shift) - 1;
  static_assert(slots_each <= 2 && Slots <= no_slot);
  static constexpr int nowhere = std::numeric_limits<int>::max();

  struct alignas(16) Column {
    Registers<T, Slots> entries;
  };

  /// A step's single results, which wait for their strip to be stored.
  struct alignas(16) Result {
    T diagonal;
    T solved;
    int pivot_order;
  };

  /// What precedes the ring in the scratch.
  struct Shared {
    /// Two, because one warp may hand over the next column while another still reads this one.
    Registers<Column, 2> pivot_columns;
    Registers<Column, warps> multipliers;
    Registers<Result, strip> results;
  };

  [[nodiscard]] BASALT_DEVICE Shared& shared() const { return *reinterpret_cast<Shared*>(scratch_); }
  [[nodiscard]] BASALT_DEVICE T* ring() const { return reinterpret_cast<T*>(scratch_ + sizeof(Shared)); }
  [[nodiscard]] BASALT_DEVICE Column& pivot_column(int j) const {
    return shared().pivot_columns[warps == 1 ? 0 : j & 1];
  }

  static BASALT_DEVICE int slot_of(int i) {
    return i * warp_size + (warps == 1 ? Thread::rank() : Warp::rank());
  }

  static BASALT_DEVICE int wrap(int place) {
    return static_cast<int>(std::min<unsigned>(place, place - ring_columns * pitch));
  }

  /// A bit for each of a strip's columns from `begin` to `end`.
  static BASALT_DEVICE unsigned columns_between(int begin, int end) {
    return (~0U << std::clamp(begin, 0, +strip)) & ~(~0U << std::clamp(end, 0, +strip));
  }

  BASALT_DEVICE void load_first_rows() {
    column_ = Thread::rank() < Reach ? Thread::rank() + 1 : nowhere;
    place_ = (Thread::rank() + 1) * (pitch - 1) + Reach;
    multipliers_home_ = &a_(1, 0);
    const int rows = std::min(shape_.lower, shape_.m);
    const int top = column_ < shape_.n ? column_ - shape_.upper : rows;
    const T* home = a_.column(Thread::rank() + 1);
    BASALT_UNROLL
    for (int i = 0; i < Slots; ++i) window_.entries[i] = top <= i && i < rows ? home[i] : zero<T>();
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i) {
      const int slot = slot_of(i);
      orders_[i] = slot < shape_.lower ? slot : nowhere;
      rhs_window_[i] = solves_ && slot < shape_.lower ? rhs_[slot] : zero<T>();
      if (slot < Slots && warp_ == 0) pivot_column(0).entries[slot] = slot < rows ? a_(slot, 0) : zero<T>();
    }
  }

  /// Thread k moves entry k of each column, so that it may refill what it has stored without a sync.
  BASALT_DEVICE void fetch(int first, T* staged) const {
    const int k = Thread::rank();
    if (first < shape_.n && k < Reach) {
      const int step = first - Reach + k;
      const int end = std::min(shape_.n - first, shape_.m - shape_.lower - step);
      const unsigned wanted = columns_between(-step, Reach - k <= shape_.lower + shape_.upper ? end : 0);
      const T* from = a_.column(first) + (step + shape_.lower);
      BASALT_UNROLL
      for (int c = 0; c < strip; ++c, from += a_.ld + 1) {
        Thread::copy_async(staged + c * pitch + k, from, (wanted >> c & 1U) != 0);
      }
    }
    if (first < shape_.n && k < 2 * strip) {
      const int j = first + k % strip;
      const bool is_rhs = k >= strip;
      Thread::copy_async(staged + k % strip * pitch + Reach + k / strip,
                         (is_rhs ? rhs_ : a_.column(j)) + (j + shape_.lower),
                         j < shape_.n && j + shape_.lower < shape_.m && (solves_ || !is_rhs));
    }
    Thread::commit_copies();
  }

  BASALT_DEVICE void store(int first, const T* staged) {
    const int k = Thread::rank();
    if (k < Reach && Reach - k <= shape_.reach) {
      const int row = first - Reach + k;
      const unsigned wanted = columns_between(-row, std::min(shape_.n - first, shape_.m - row));
      Registers<T, strip> entries;
      BASALT_UNROLL
      for (int c = 0; c < strip; ++c) entries[c] = staged[c * pitch + k];
      T* to = a_.column(first) + row;
      BASALT_UNROLL
      for (int c = 0; c < strip; ++c, to += a_.ld + 1) {
        if ((wanted >> c & 1U) != 0) *to = entries[c];
      }
    }
    if (const int j = first + k; k < strip && j < shape_.steps()) {
      const Result result = shared().results[k];
      a_(j, j) = result.diagonal;
      pivots_[j] = j + result.pivot_order + 1;
      if (solves_) rhs_[j] = result.solved;
      if (info_ == 0 && is_zero(result.diagonal)) info_ = j + 1;
    }
  }

  /// `incoming_row` points to A(j + lower, j), the one candidate that lies in no slot, and b(j + lower).
  BASALT_DEVICE void step(int j, const T* incoming_row, Result& result) {
    Registers<T, slots_each> entries;
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i)
      entries[i] = pivot_column(j).entries[std::min(slot_of(i), Slots - 1)];
    const T bottom = incoming_row[0];
    const bool has_column = column_ < shape_.n;
    const T incoming = has_column ? ring()[place_] : zero<T>();

    // Each lane works out what would follow if it held the best slot.
    Candidate<T> own{entries[0], orders_[0], orders_[0] < shape_.m - j};
    int own_slot = slot_of(0);
    if constexpr (slots_each > 1) {
      const auto better = PivotSearch<T>::merge({entries[0], orders_[0]}, {entries[1], orders_[1]});
      if (better.row == orders_[1] && orders_[1] < shape_.m - j) {
        own = {entries[1], orders_[1], true};
        own_slot = slot_of(1);
      }
    }
    PivotSearch<T> outcome(own.value, own.order << order_shift | own_slot);
    const T own_pivot =
        select(outcome.offer(bottom, shape_.lower << order_shift | no_slot), bottom, own.value);

    const ChosenPivot<T> pivot = choose_pivot(team_, own, own_pivot);
    const int packed = Warp::shuffle(outcome.row, pivot.lane);
    const int pivot_slot = packed & no_slot;
    const int pivot_order = packed >> order_shift;

    BASALT_ASSUME_GLOBAL(multipliers_home_);
    Column& multipliers = shared().multipliers[warp_];
    BASALT_UNROLL
    for (int i = 0; i < slots_each; ++i) {
      const bool is_refilled = slot_of(i) == pivot_slot;
      entries[i] = pivot.divisor.divide(select(is_refilled, bottom, entries[i]));
      if (slot_of(i) < Slots) multipliers.entries[slot_of(i)] = entries[i];
      orders_[i] = (is_refilled ? shape_.lower : orders_[i] == 0 ? pivot_order : orders_[i]) - 1;
      if (warp_ == 0 && orders_[i] < shape_.below(j)) multipliers_home_[orders_[i]] = entries[i];
    }
    multipliers_home_ += a_.ld + 1;
    Warp::sync();
    // Where registers allow, these loads run ahead of the branches below.
    const std::conditional_t<sizeof(Column) <= 128, Column, const Column&> factors = multipliers;

    const T solved = solves_ ? forward_step(incoming_row[1], pivot_slot, entries) : zero<T>();
    if (Thread::rank() == pivot.lane) result = {own_pivot, solved, pivot_order};

    const T u = replace<0, Slots>(window_.entries, pivot_slot, incoming);
    if (has_column) ring()[place_] = u;
    BASALT_UNROLL
    for (int i = 0; i < Slots; ++i)
      window_.entries[i] = minus_product(window_.entries[i], factors.entries[i], u);
    hand_over(j + 1);
  }

  /// The thread with column j gives it up, and takes on the column that enters the window.
  BASALT_DEVICE void hand_over(int j) {
    const bool is_own = column_ == j;
    if (is_own) pivot_column(j) = window_;
    // One instruction an entry, where assigning zero takes one a word.
    const RealOf<T> kept = is_own ? 0 : 1;
    BASALT_UNROLL
    for (T& entry : window_.entries) entry = entry * kept;
    column_ += is_own ? Reach : 0;
    place_ = wrap(place_ + 1 + (is_own ? Reach * (pitch - 1) : 0));
  }

  BASALT_DEVICE T forward_step(T incoming, int pivot_slot, const Registers<T, slots_each>& multipliers) {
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

  std::byte* scratch_ = Thread::scratch();
  int warp_ = warp();
  LaneTeam<warp_size> team_;
  const BandShape<int>& shape_;
  MatrixView<T> a_;
  Pivot* pivots_;
  T* rhs_;
  bool solves_;
  T* multipliers_home_ = nullptr;

  // This thread's column: its number, its entries by slot, and the place of its next entry in the ring.
  int column_ = 0;
  Column window_;
  int place_ = 0;

  // This lane's slots: the rows that LAPACK would have them in, less j, and their right-hand sides.
  Registers<int, slots_each> orders_;
  Registers<T, slots_each> rhs_window_;

  Info info_ = 0;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
