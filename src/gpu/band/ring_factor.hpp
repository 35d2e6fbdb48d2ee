// gbtrf and gbsv for a group of members whose bands pass through shared memory by rows, in a ring of records.
//
// Record j holds the row that enters the window at step j, from column j on, and the step replaces it with
// row j of U. So the transfers do all the skewing, and the steps none. In gbsv, a record's last field is that
// row's right-hand side.
#pragma once

#include "gpu/band/thread_sweep.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// What the steps of one block of columns work on, for one member.
template <class T>
struct RingBlock {
  int first;
  int end;
  /// The ring's length, and where it holds record `first`.
  int slots;
  int slot;
  T* records;
  /// These begin with column `first`.
  T* multipliers;
  Pivot* pivots;

  [[nodiscard]] BASALT_DEVICE int after(int place) const { return place + 1 == slots ? 0 : place + 1; }
};

/// `Steps` is the schedule of the elimination itself. It has
///   Value, solves, lower, reach    the scalar type, whether it carries a right-hand side, and its size class
///   lanes, alignment, pitch        threads a member, entries loaded at once, and entries between records
///   fits(shape), lead(shape)       row j + lead enters at step j
///   a constructor from (group, shape), member(), eliminate(block), and report(info)
template <class Steps>
class RingFactor {
  using T = typename Steps::Value;

 public:
  static constexpr int max_threads = (most_strips + (Steps::lanes == 1 ? 1 : most_workers)) * warp_size;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    if (!Steps::fits(BandShape<>(problem))) return std::nullopt;
    return layout_for(problem, variant).grid();
  }

  RingFactor(const BandCall& call, const Variant& variant)
      : call_(call),
        shape_(call.problem),
        layout_(layout_for(call.problem, variant)),
        slots_(ring_slots(variant.block)) {}

  BASALT_DEVICE void operator()() const {
    for (Index index = Thread::block(); index < layout_.groups; index += Thread::blocks()) {
      const Group<T> group(call_, layout_, index);
      factor(group);
      if constexpr (Steps::solves) group.finish(call_, BackSubstitution(group, shape_, false).run());
    }
  }

 private:
  static constexpr int lower = Steps::lower;
  static constexpr int reach = Steps::reach;
  static constexpr int pitch = Steps::pitch;

  using BackSubstitution = ThreadSweep<T, Triangle::Upper, false, reach>;

  static constexpr int ring_slots(int block) { return 2 * block + reach; }

  /// Multipliers and pivots are staged outside the ring, for two blocks.
  static GroupLayout<T> layout_for(const Problem& problem, const Variant& variant) {
    const int slots = ring_slots(variant.block);
    StagedSizes sizes{slots * pitch + 2 * variant.block * lower, 2 * variant.block, 0};
    if (Steps::solves) sizes = larger(sizes, BackSubstitution::staged_sizes(variant.block));
    return {problem, variant, sizes, Steps::lanes, Steps::alignment};
  }

  [[nodiscard]] BASALT_DEVICE int wrap(int slot) const {
    return static_cast<int>(
        std::min(std::min<unsigned>(slot, slot + slots_), static_cast<unsigned>(slot - slots_)));
  }

  BASALT_DEVICE void factor(const Group<T>& group) const {
    const int size = group.block;
    const int blocks = ceil_div(shape_.factor_columns(), size);
    int slot = 0;
    if (group.is_mover()) {
      const int offset = group.own_strip() * strip;
      int fetch_slot = reach;
      if (offset == 0) fetch<reach>(group, 0, 0);
      group.template move<2>(
          blocks,
          [&](int block) {
            fetch<strip>(group, reach + block * size + offset, fetch_slot + offset);
            fetch_slot = wrap(fetch_slot + size);
          },
          [&](int block) {
            store(group, block * size + offset, slot + offset, block % 2 * size + offset);
            slot = wrap(slot + size);
          });
    } else {
      Steps steps(group, shape_);
      T* const band = group.band.staged(steps.member());
      group.template work<2>(blocks, [&](int block) {
        steps.eliminate({.first = block * size,
                         .end = std::min((block + 1) * size, shape_.steps()),
                         .slots = slots_,
                         .slot = slot,
                         .records = band,
                         .multipliers = band + slots_ * pitch + block % 2 * size * lower,
                         .pivots = group.pivots.staged(steps.member()) + block % 2 * size});
        slot = wrap(slot + size);
      });
      // The back substitution finds the zero pivots again, and reports them.
      if constexpr (!Steps::solves) steps.report(call_.info[group.first_member + steps.member()]);
    }
  }

  /// Columns from `column` on. `slot` is the place of record `column`, before wrapping.
  template <int Columns>
  BASALT_DEVICE void fetch(const Group<T>& group, int column, int slot) const {
    const Index corner = column * (group.ld + 1);
    group.band.template fetch<Columns*(reach + 1)>([&](int entry) {
      const int across = entry / (reach + 1);
      const int field = reach - entry % (reach + 1);
      const int down = across - field + Steps::lead(shape_);
      return Place{corner + (down + across * group.ld), wrap(slot + across - field) * pitch + field,
                   shape_.in_matrix(column + down, column + across)};
    });
    if constexpr (Steps::solves) {
      group.rhs.among(group.band).template fetch<Columns>(rhs_rows(column + Steps::lead(shape_), slot));
    }
  }

  /// `buffered` is the strip's place among the columns of two blocks.
  BASALT_DEVICE void store(const Group<T>& group, int column, int slot, int buffered) const {
    constexpr int height = reach + 1 + lower;
    const Index corner = column * (group.ld + 1);
    group.band.template store<strip * height>([&](int entry) {
      const int across = entry / height;
      const int field = reach - entry % height;
      const int in_ring = wrap(slot + across - field) * pitch + field;
      const int among_multipliers = slots_ * pitch + (buffered + across) * lower - 1 - field;
      const int down = across - field;
      return Place{corner + (down + across * group.ld), field >= 0 ? in_ring : among_multipliers,
                   shape_.in_factors(column + down, column + across)};
    });
    group.pivots.template store<strip>(
        [&](int i) { return Place{column + i, buffered + i, column + i < shape_.steps()}; });
    if constexpr (Steps::solves) group.rhs.among(group.band).template store<strip>(rhs_rows(column, slot));
  }

  [[nodiscard]] BASALT_DEVICE auto rhs_rows(int first, int slot) const {
    return [this, first, slot](int i) {
      return Place{first + i, wrap(slot + i) * pitch + reach + 1, first + i < shape_.n};
    };
  }

  BandCall call_;
  BandShape<int> shape_;
  GroupLayout<T> layout_;
  int slots_;
};

/// `Classes<T, Solves>::plan` picks among the size classes of one schedule.
template <template <class, bool> class Classes>
std::optional<Plan> plan_ring_factor(const Problem& problem, const Variant& variant) {
  if (!is_fusable(problem) || !has_int_indices(problem)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
    return problem.routine == Routine::Gbsv ? Classes<T, true>::plan(problem, variant)
                                            : Classes<T, false>::plan(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
