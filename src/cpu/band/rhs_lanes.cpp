// gbtrs with one right-hand side a SIMD lane. A task is a few packs of one member's right-hand sides.
#include "cpu/band/lane_staging.hpp"
#include "cpu/band/outcome.hpp"
#include "cpu/band/schedules.hpp"
#include "cpu/band/solve_sweeps.hpp"
#include "cpu/band/stretch.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Packs that are solved together share the loads of the factors, and hide each other's latency.
#ifdef BASALT_MINIMAL_KERNELS
constexpr int vectors_together = 2;
#else
constexpr int vectors_together = 4;
#endif
template <class T>
constexpr int packs_together = vectors_together / parts_of<T>;
template <class T>
constexpr int task_width = packs_together<T> * lanes_of<T>;

/// Odd, to keep the packs of a row in different sets of the cache.
template <class T>
Index scratch_rows(const BandShape<>& shape, Index block) {
  return (Stretch::most_rows(shape, block) + lanes_of<T>) | 1;
}

/// The right-hand sides of a task.
template <class T>
struct Slab {
  Index member;
  Index first;
  Index end;

  Slab(const Problem& problem, Index task) {
    const Index tasks_a_member = divide_up(problem.nrhs, task_width<T>);
    member = task / tasks_a_member;
    first = task % tasks_a_member * task_width<T>;
    end = std::min(first + task_width<T>, problem.nrhs);
  }
};

template <class T>
class SlabSolver {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  using Ahead = Prefetcher<task_width<T> + 2>;

 public:
  SlabSolver(const BandCall& call, int block, std::byte* scratch)
      : call_(call),
        shape_(call.problem),
        block_(block),
        x_{reinterpret_cast<V*>(scratch), scratch_rows<T>(shape_, block)} {}

  /// Returns whether the member may have failed.
  bool solve(const Slab<T>& slab, const Slab<T>* following) const {
    if (!has_valid_pivots(shape_, call_.pivots.at<Pivot>(slab.member))) return true;
    for (Stretch stretch = Stretch::first(shape_, block_); stretch.size() > 0;) {
      const Stretch next = stretch.next(shape_, block_, true);
      Ahead ahead;
      if (next.size() > 0) {
        request(ahead, slab, next);
      } else if (following != nullptr) {
        request(ahead, *following, Stretch::first(shape_, block_));
      }
      ahead.spread_over(0, stretch.size() * (stretch.forward && stretch.backward ? 2 : 1));
      if (visit<packs_together<T>>(slab, stretch, ahead)) return true;
      stretch = next;
    }
    return false;
  }

 private:
  void request(Ahead& ahead, const Slab<T>& slab, const Stretch& stretch) const {
    const Index j = stretch.steps.first;
    const MatrixView<T> b = right_hand_sides_of<T>(call_, slab.member);
    for (Index rhs = slab.first; rhs < slab.end; ++rhs)
      ahead.add(&b(j, rhs), stretch.size() * Index{sizeof(T)});
    // Later slabs find the factors in the cache, and the processor prefetches long columns by itself.
    if (slab.first == 0 && call_.ldab * Index{sizeof(T)} <= 8 * cache_line) {
      ahead.add(call_.ab.at<T>(slab.member) + j * call_.ldab, stretch.size() * call_.ldab * Index{sizeof(T)});
    }
  }

  template <int Packs>
  bool visit(const Slab<T>& slab, const Stretch& stretch, Ahead& ahead) const {
    if constexpr (Packs > 1) {
      if (slab.end - slab.first <= (Packs - 1) * lanes) return visit<Packs - 1>(slab, stretch, ahead);
    }
    const Op op = call_.problem.op;
    const Steps rows = stretch.rows(shape_);
    const auto arrays_of = [&](int pack) {
      const MatrixView<T> b = right_hand_sides_of<T>(call_, slab.member);
      const Index first = slab.first + Index{pack} * lanes;
      return LaneArrays<LaneOf<T>>(slab.end - first, [&](Index lane) { return b.column(first + lane); });
    };
    const auto sweeps = solve_sweeps<Packs>(shape_, op, band_of<T>(call_, slab.member),
                                            PivotOffsets{call_.pivots.at<Pivot>(slab.member)},
                                            MatrixView<V>{x_.origin - rows.first, x_.ld});
    const auto before = [&](Index /*j*/) BASALT_INLINE_LAMBDA { ahead.short_step(); };

    for (int pack = 0; pack < Packs; ++pack) gather_rows<T>(arrays_of(pack), 0, rows, op, x_.column(pack));
    if (stretch.forward && sweeps.forward(stretch.steps, before)) return true;
    if (stretch.backward && sweeps.backward(stretch.steps, before)) return true;
    for (int pack = 0; pack < Packs; ++pack) scatter_rows<T>(x_.column(pack), arrays_of(pack), 0, rows, op);
    return false;
  }

  const BandCall& call_;
  BandShape<> shape_;
  Index block_;
  MatrixView<V> x_;
};

template <class T>
void run(const BandCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  const SlabSolver<T> solver(call, block, scratch);
  for (Index task = first; task < end; ++task) {
    const Slab<T> slab(call.problem, task);
    const Slab<T> following(call.problem, task + 1);
    conclude<T>(call, slab.member, solver.solve(slab, task + 1 < end ? &following : nullptr), slab.first,
                slab.end);
  }
}

}  // namespace

cpu::BandJob plan_rhs_lanes(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    const Index packs = packs_together<T> * scratch_rows<T>(BandShape<>(problem), block);
    return cpu::BandJob{run<T>, problem.count * divide_up(problem.nrhs, task_width<T>),
                        static_cast<std::size_t>(packs) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
