#include "gpu/band/thread_sweep.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// The factorisation, a member a thread, with the forward solve if `Solves`.
///
/// The band is staged by rows, in a ring of records. Record j holds row j + Lower from column j on, and step
/// j replaces it with row j of U. So the transfers do all the skewing and wrapping, and the steps none.
template <class T, bool Solves, int Lower, int Reach>
class ThreadElimination {
 public:
  static constexpr StagedSizes staged_sizes(int block) {
    return {ring_size(block) * record + 2 * block * Lower, 2 * block, ring_size(block)};
  }

  BASALT_DEVICE ThreadElimination(const Group<T>& group, const BandShape<int>& shape)
      : group_(group), shape_(shape), ring_(ring_size(group.block)) {}

  BASALT_DEVICE Info run() {
    const int size = group_.block;
    // Where the ring holds the first record of the block that this thread handles next.
    int fetch_slot = Reach;
    int slot = 0;
    const auto advance = [&](int& place) { place = wrap(place + size); };
    group_.template stream<2>(
        ceil_div(shape_.factor_columns(), size),
        [&](int block, int i) {
          if (block == 0 && i == 0) fetch<Reach>(0, 0);
          fetch<strip>(Reach + block * size + i * strip, fetch_slot + i * strip);
          advance(fetch_slot);
        },
        [&](int block) {
          if (block == 0) fill();
          eliminate(block * size, slot, block % 2 * size);
          advance(slot);
        },
        [&](int block, int i) {
          store(block * size + i * strip, slot + i * strip, block % 2 * size + i * strip);
          advance(slot);
        });
    return info_;
  }

 private:
  using Window = BandWindow<T, Lower, Reach>;

  static constexpr int record = Reach + 1;

  static constexpr int ring_size(int block) { return 2 * block + Reach; }

  [[nodiscard]] BASALT_DEVICE int wrap(int slot) const {
    return slot < 0 ? slot + ring_ : slot >= ring_ ? slot - ring_ : slot;
  }

  /// Columns from `column` on. `slot` is the place of record `column`, before wrapping.
  template <int Columns>
  BASALT_DEVICE void fetch(int column, int slot) const {
    const Index corner = column * (group_.ld + 1);
    group_.band.template fetch<Columns * record>([&](int entry) {
      const int across = entry / record;
      const int field = Reach - entry % record;
      const int down = across - field + Lower;
      return Place{corner + (down + across * group_.ld), wrap(slot + across - field) * record + field,
                   shape_.in_matrix(column + down, column + across)};
    });
    if constexpr (Solves) {
      group_.rhs.template fetch<Columns>(
          [&](int i) { return Place{column + i, wrap(slot + i), column + i < shape_.n}; });
    }
  }

  /// The multipliers and pivots lie outside the ring, from column `buffered` of two blocks.
  BASALT_DEVICE void store(int column, int slot, int buffered) const {
    constexpr int height = record + Lower;
    const Index corner = column * (group_.ld + 1);
    group_.band.template store<strip * height>([&](int entry) {
      const int across = entry / height;
      const int field = Reach - entry % height;
      const int staged = field >= 0 ? wrap(slot + across - field) * record + field
                                    : ring_ * record + (buffered + across) * Lower - 1 - field;
      const int down = across - field;
      return Place{corner + (down + across * group_.ld), staged,
                   shape_.in_factors(column + down, column + across)};
    });
    group_.pivots.template store<strip>(
        [&](int i) { return Place{column + i, buffered + i, column + i < shape_.steps()}; });
    if constexpr (Solves) {
      group_.rhs.template store<strip>(
          [&](int i) { return Place{column + i, wrap(slot + i), column + i < shape_.n}; });
    }
  }

  BASALT_DEVICE void fill() {
    BASALT_UNROLL
    for (int i = 0; i < Lower; ++i) {
      const int slot = ring_ - Lower + i;
      typename Window::Row row;
      BASALT_UNROLL
      for (int field = 0; field < record; ++field) {
        row[field] = field < Lower - i ? zero<T>() : group_.band.staged(Warp::rank())[slot * record + field];
      }
      window_.fill(row);
      if constexpr (Solves) rhs_.slide(group_.rhs.staged(Warp::rank())[i]);
    }
  }

  BASALT_DEVICE void eliminate(int first, int slot, int buffered) {
    T* const records = group_.band.staged(Warp::rank());
    T* const rhs = group_.rhs.staged(Warp::rank());
    T* multipliers = records + ring_ * record + buffered * Lower;
    Pivot* pivot = group_.pivots.staged(Warp::rank()) + buffered;
    const int end = std::min(first + group_.block, shape_.steps());
    // The pivot search starts with this entry, so it is loaded a step ahead.
    T bottom = records[slot * record];
    BASALT_NO_UNROLL
    for (int j = first; j < end; ++j) {
      const int next_slot = slot + 1 == ring_ ? 0 : slot + 1;
      typename Window::Row row{bottom};
      BASALT_UNROLL
      for (int field = 1; field < record; ++field) row[field] = records[slot * record + field];
      bottom = records[next_slot * record];
      const T incoming = Solves ? rhs[slot < ring_ - Lower ? slot + Lower : slot + Lower - ring_] : zero<T>();

      const auto step = window_.template eliminate<Branching::Avoid>(row);
      if (is_zero(row[0]) && info_ == 0) info_ = j + 1;

      BASALT_UNROLL
      for (int field = 0; field < record; ++field) records[slot * record + field] = row[field];
      BASALT_UNROLL
      for (int i = 0; i < Lower; ++i) *multipliers++ = step.multipliers[i];
      *pivot++ = j + step.offset + 1;
      if constexpr (Solves) rhs[slot] = rhs_.lower_step(incoming, step.offset, step.multipliers);
      slot = next_slot;
    }
  }

  const Group<T>& group_;
  const BandShape<int>& shape_;
  int ring_;
  Window window_;
  Slider<T, Lower> rhs_;
  Info info_ = 0;
};

template <class T, bool Solves, int Lower, int Upper>
class ThreadFactor {
 public:
  static constexpr int max_threads = (1 + most_strips) * warp_size;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    const BandShape<> shape(problem);
    if (shape.lower > Lower || shape.upper > Upper) return std::nullopt;
    return layout_for(problem, variant).grid();
  }

  ThreadFactor(const BandCall& call, const Variant& variant)
      : call_(call), shape_(call.problem), layout_(layout_for(call.problem, variant)) {}

  BASALT_DEVICE void operator()() const {
    for (Index index = Thread::block(); index < layout_.groups; index += Thread::blocks()) {
      const Group<T> group(call_, layout_, index);
      const Info info = Elimination(group, shape_).run();
      if constexpr (Solves) BackSubstitution(group, shape_, false).run();
      group.finish(call_, info);
    }
  }

 private:
  using Elimination = ThreadElimination<T, Solves, Lower, Lower + Upper>;
  using BackSubstitution = ThreadSweep<T, Triangle::Upper, false, Lower + Upper>;

  static GroupLayout<T> layout_for(const Problem& problem, const Variant& variant) {
    const StagedSizes sizes = Elimination::staged_sizes(variant.block);
    return {problem, variant, Solves ? larger(sizes, BackSubstitution::staged_sizes(variant.block)) : sizes};
  }

  BandCall call_;
  BandShape<int> shape_;
  GroupLayout<T> layout_;
};

template <class T, bool Solves>
std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
  return first_fitting<ThreadFactor<T, Solves, 2, 3>>(problem, variant);
#else
  return first_fitting<ThreadFactor<T, Solves, 1, 1>, ThreadFactor<T, Solves, 2, 2>,
                       ThreadFactor<T, Solves, 2, 3>, ThreadFactor<T, Solves, 3, 3>,
                       ThreadFactor<T, Solves, 4, 4>>(problem, variant);
#endif
}

}  // namespace

std::optional<Plan> plan_band_thread_factor(const Problem& problem, const Variant& variant) {
  if (!is_fusable(problem) || !has_int_indices(problem)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
    return problem.routine == Routine::Gbsv ? plan<T, true>(problem, variant)
                                            : plan<T, false>(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
