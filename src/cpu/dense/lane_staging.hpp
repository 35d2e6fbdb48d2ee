// Moves the matrices of a group of members into packs, and back.
#pragma once

#include "cpu/simd/lane_arrays.hpp"
#include "kernels/blas_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// The members that share packs.
struct LaneGroup {
  Index first;
  Index count;
};

/// An operand in scratch. It is stored by columns or by rows as the caller's is: either are its *runs*.
template <class T>
class LaneMatrix {
  using V = PackOf<T>;
  using Arrays = LaneArrays<LaneOf<T>>;
  static constexpr Index lanes = lanes_of<T>;
  static constexpr Index parts = parts_of<T>;

 public:
  /// In values, with room for a last whole square.
  static Index room(Index rows, Index columns) { return (rows + 1) * (columns + 1) + lanes; }

  [[gnu::noinline]] LaneMatrix(const Operand& operand, bool by_rows, Index rows, Index columns, V* scratch)
      : members_(operand.members),
        by_rows_(by_rows),
        length_(by_rows ? columns : rows),
        runs_(by_rows ? rows : columns),
        step_(by_rows ? operand.row_step : operand.column_step),
        // With a multiple of 16, entries across the runs would compete for a few sets of the cache.
        ld_(length_ * parts % 16 == 0 ? length_ + 1 : length_),
        is_flat_(step_ == length_ && ld_ == length_),
        scratch_(scratch) {}

  [[nodiscard]] BASALT_INLINE OperandView<V> view() const {
    return {scratch_, by_rows_ ? ld_ : 1, by_rows_ ? 1 : ld_, false};
  }

  BASALT_INLINE void load(LaneGroup group) const { gather(group, false); }
  BASALT_INLINE void store(LaneGroup group) const { scatter(group, false); }
  /// May load the other triangle too.
  BASALT_INLINE void load_lower(LaneGroup group) const { gather(group, true); }
  BASALT_INLINE void store_lower(LaneGroup group) const { scatter(group, true); }

  BASALT_INLINE void conjugate_if(bool conjugates) const {
    if (is_complex<T> && conjugates) conjugate();
  }

  /// Leaves out matrices that are mostly padding, and small ones, which a gather fetches far enough ahead.
  template <class Ahead>
  [[gnu::noinline]] void request(Ahead& ahead, LaneGroup group) const {
    const Index span = (runs_ - 1) * step_ + length_;
    if (span > 2 * runs_ * length_ || span * Index{sizeof(T)} <= 2 * cache_line) return;
    if (members_.layout() == Layout::Strided && members_.stride() == span)
      return ahead.add(members_.at<T>(group.first), group.count * span * Index{sizeof(T)});
    for (Index lane = 0; lane < group.count; ++lane)
      ahead.add(members_.at<T>(group.first + lane), span * Index{sizeof(T)});
  }

 private:
  [[gnu::noinline]] void conjugate() const {
    for (Index i = 0; i < runs_ * ld_; ++i) scratch_[i] = basalt::conjugate_if(true, scratch_[i]);
  }

  [[nodiscard]] BASALT_INLINE Arrays arrays_of(LaneGroup group) const {
    return Arrays(group.count, [&](Index lane) { return members_.at<T>(group.first + lane); });
  }

  /// Calls `move(offset in a member, length, packs)` for each run, in reals.
  template <class Move>
  BASALT_INLINE void for_each_run(bool is_lower, bool as_one, const Move& move) const {
    if (as_one) return move(0, runs_ * length_ * parts, as_reals(scratch_));
    for (Index run = 0; run < runs_; ++run) {
      const Index first = is_lower && !by_rows_ ? run : 0;
      const Index end = is_lower && by_rows_ ? run + 1 : length_;
      move((run * step_ + first) * parts, (end - first) * parts, as_reals(scratch_ + run * ld_ + first));
    }
  }

  [[gnu::noinline]] void gather(LaneGroup group, bool is_lower) const {
    const Arrays arrays = arrays_of(group);
    for_each_run(is_lower, is_flat_ && (!is_lower || length_ * parts <= lanes),
                 [&](Index at, Index length, auto* packs) { arrays.gather(at, length, packs); });
  }

  [[gnu::noinline]] void scatter(LaneGroup group, bool is_lower) const {
    const Arrays arrays = arrays_of(group);
    for_each_run(is_lower, is_flat_ && !is_lower,
                 [&](Index at, Index length, const auto* packs) { arrays.scatter(packs, at, length); });
  }

  Members members_;
  bool by_rows_;
  Index length_;
  Index runs_;
  Index step_;
  Index ld_;
  bool is_flat_;
  V* scratch_;
};

}  // namespace BASALT_TARGET
}  // namespace basalt
