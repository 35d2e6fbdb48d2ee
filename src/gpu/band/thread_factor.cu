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
    return {ring_size(block) * record + block * Lower, block, ring_size(block)};
  }

  BASALT_DEVICE ThreadElimination(const Group<T>& group, const BandShape<int>& shape)
      : group_(group), shape_(shape), ring_(ring_size(group.block)) {}

  BASALT_DEVICE Info run() {
    const int block = group_.block;
    fetch<Reach>(0, 0);
    fetch_block(Reach, Reach);
    fetch_block(Reach + block, Reach + block);
    Thread::wait_copies<1>();
    Warp::sync();
    if (group_.is_active) fill();

    int slot = 0;
    BASALT_NO_UNROLL
    for (int first = 0; first < shape_.factor_columns(); first += block) {
      if (group_.is_active) eliminate(first, slot);
      Warp::sync();
      BASALT_NO_UNROLL
      for (int done = 0; done < block && first + done < shape_.factor_columns(); done += strip) {
        store(first + done, slot + done, done);
      }
      Warp::sync();
      fetch_block(first + ring_, slot);
      slot = wrap(slot + block);
      Thread::wait_copies<1>();
      Warp::sync();
    }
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
          [&](int i) { return Place{column + i, wrap(slot + i - Lower), column + i < shape_.n}; });
    }
  }

  BASALT_DEVICE void fetch_block(int column, int slot) const {
    BASALT_NO_UNROLL
    for (int done = 0; done < group_.block && column + done < shape_.steps() + Reach; done += strip) {
      fetch<strip>(column + done, slot + done);
    }
    Thread::commit_copies();
  }

  /// A strip that begins `done` columns into its block.
  BASALT_DEVICE void store(int column, int slot, int done) const {
    constexpr int height = record + Lower;
    const Index corner = column * (group_.ld + 1);
    group_.band.template store<strip * height>([&](int entry) {
      const int across = entry / height;
      const int field = Reach - entry % height;
      const int staged = field >= 0 ? wrap(slot + across - field) * record + field
                                    : ring_ * record + (done + across) * Lower - 1 - field;
      const int down = across - field;
      return Place{corner + (down + across * group_.ld), staged,
                   shape_.in_factors(column + down, column + across)};
    });
    group_.pivots.template store<strip>(
        [&](int i) { return Place{column + i, done + i, column + i < shape_.steps()}; });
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
      if constexpr (Solves) rhs_.slide(group_.rhs.staged(Warp::rank())[slot]);
    }
  }

  BASALT_DEVICE void eliminate(int first, int slot) {
    T* const records = group_.band.staged(Warp::rank());
    T* const rhs = group_.rhs.staged(Warp::rank());
    T* multipliers = records + ring_ * record;
    Pivot* pivot = group_.pivots.staged(Warp::rank());
    const int end = std::min(first + group_.block, shape_.steps());
    BASALT_NO_UNROLL
    for (int j = first; j < end; ++j) {
      typename Window::Row row;
      BASALT_UNROLL
      for (int field = 0; field < record; ++field) row[field] = records[slot * record + field];
      const T incoming = Solves ? rhs[slot] : zero<T>();

      const auto step = window_.eliminate(row);
      if (is_zero(row[0]) && info_ == 0) info_ = j + 1;

      BASALT_UNROLL
      for (int field = 0; field < record; ++field) records[slot * record + field] = row[field];
      BASALT_UNROLL
      for (int i = 0; i < Lower; ++i) *multipliers++ = step.multipliers[i];
      *pivot++ = j + step.offset + 1;
      if constexpr (Solves) rhs[slot] = rhs_.lower_step(incoming, step.offset, step.multipliers);
      slot = slot + 1 == ring_ ? 0 : slot + 1;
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
  static constexpr int max_threads = warp_size;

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
