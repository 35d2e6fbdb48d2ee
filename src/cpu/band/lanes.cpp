// One member a SIMD lane, for narrow bands. A task is a group of as many members as there are lanes.
#include "cpu/band/lane_staging.hpp"
#include "cpu/band/outcome.hpp"
#include "cpu/band/schedules.hpp"
#include "cpu/band/solve_sweeps.hpp"
#include "cpu/band/stretch.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Where a thread's arrays begin in its scratch, in values. Each has room for a last whole square.
template <class T>
struct ScratchLayout {
  Index x;
  Index offsets;
  Index end;

  ScratchLayout(const Problem& problem, Index block) {
    const BandShape<> shape(problem);
    x = Stretch::most_columns(shape, block) * band_rows(problem.kl, problem.ku) + lanes_of<T>;
    offsets = x + Stretch::most_rows(shape, block) + lanes_of<T>;
    end = offsets + std::min(block, shape.n) + lanes_of<T>;
  }
};

template <class T>
class Group {
  using Real = LaneOf<T>;
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;
  using Ahead = Prefetcher<std::size_t{3} * lanes>;
  static constexpr Index most_prefetched_bytes = Index{192} << 10;

 public:
  Group(const BandCall& call, int block, Index group, std::byte* scratch)
      : call_(call),
        shape_(call.problem),
        block_(block),
        first_(group * lanes),
        count_(members_from(first_)),
        bands_(count_, [&](Index lane) { return call.ab.at<T>(first_ + lane); }),
        b_(count_, [&](Index lane) { return solves() ? call.b.at<T>(first_ + lane) : nullptr; }),
        pivots_(call.pivots, first_, count_),
        band_(reinterpret_cast<V*>(scratch)),
        x_(band_ + ScratchLayout<T>(call.problem, block).x),
        offsets_(as_reals(band_ + ScratchLayout<T>(call.problem, block).offsets)) {}

  void run(bool another_follows) {
    bool singular = false;
    for (Stretch stretch = Stretch::first(shape_, block_); stretch.size() > 0;) {
      const Stretch next = stretch.next(shape_, block_, solves());
      Ahead ahead;
      if (next.size() > 0) {
        request(ahead, first_, next);
      } else if (another_follows) {
        request(ahead, first_ + lanes, Stretch::first(shape_, block_));
      }
      // The sweep that loads the band takes the longest.
      const Index sweeps =
          std::max<Index>(call_.problem.nrhs, 1) * (solves() && stretch.forward && stretch.backward ? 2 : 1);
      const Index long_sweeps = stretch.forward ? 1 : 0;
      ahead.spread_over(long_sweeps * stretch.size(), (sweeps - long_sweeps) * stretch.size());
      singular |= visit(stretch, ahead);
      stretch = next;
    }
    for (Index member = first_; member < first_ + count_; ++member) {
      // Lanes swap by selection, so bad pivots have done no harm.
      const bool suspect =
          singular || (!factors() && !has_valid_pivots(shape_, call_.pivots.at<Pivot>(member)));
      conclude<T>(call_, member, suspect, 0, call_.problem.nrhs);
    }
  }

 private:
  [[nodiscard]] bool factors() const { return call_.problem.routine != Routine::Gbtrs; }
  [[nodiscard]] bool solves() const { return call_.problem.nrhs > 0; }
  [[nodiscard]] Index members_from(Index first) const {
    return std::min<Index>(lanes, call_.problem.count - first);
  }

  void request(Ahead& ahead, Index first, const Stretch& stretch) const {
    const auto add = [&]<class Entry>(const Members& array, Index at, Index length) {
      for (Index member = first; member < first + members_from(first); ++member) {
        ahead.add(array.at<Entry>(member) + at, length * Index{sizeof(Entry)});
      }
    };
    const Index j = stretch.steps.first;
    const Index columns = stretch.columns(shape_).end - j;
    if (solves()) {
      const Index adjacent = call_.ldb <= 2 * columns ? call_.problem.nrhs : 1;
      add.template operator()<T>(call_.b, j, (adjacent - 1) * call_.ldb + columns);
    }
    // Bands that would push this group out of the cache are only begun.
    const bool fits = columns * call_.ldab <= most_prefetched_bytes / Index{sizeof(V)};
    add.template operator()<T>(call_.ab, j * call_.ldab,
                               fits ? columns * call_.ldab : 16 * cache_line / Index{sizeof(T)});
    add.template operator()<Pivot>(call_.pivots, j, stretch.size());
  }

  /// Returns whether any member has a zero on U's diagonal here.
  bool visit(const Stretch& stretch, Ahead& ahead) {
    const Steps rows = stretch.rows(shape_);
    const Op op = call_.problem.op;
    const bool factors_now = factors() && stretch.forward;
    BandStage<T> stage(call_, bands_, stretch.columns(shape_), band_);
    bool singular = false;
    if (!factors_now) pivots_.gather(stretch.steps, offsets_);
    if (!solves()) return factor(stretch, stage, nullptr, ahead);

    for (Index rhs = 0; rhs < call_.problem.nrhs; ++rhs) {
      gather_rows<T>(b_, rhs * call_.ldb, rows, op, x_);
      Stretch left = stretch;
      if (factors_now && rhs == 0) {
        singular |= factor(stretch, stage, x_ - rows.first, ahead);
        left.forward = false;
      }
      singular |= solve(left, stage, x_ - rows.first, ahead, rhs == 0);
      scatter_rows<T>(x_, b_, rhs * call_.ldb, rows, op);
    }
    return singular;
  }

  /// Runs between the steps.
  static BASALT_INLINE void bring(BandStage<T>& stage, Ahead& ahead, Index end) {
    ahead.long_step();
    stage.load_until(end);
  }

  [[gnu::noinline]] bool factor(const Stretch& stretch, BandStage<T>& stage, V* x, Ahead& ahead) {
    const Steps steps = stretch.steps;
    const Index lead = shape_.reach + 3;
    Pack<Real>* offsets = offsets_ - steps.first;
    // A matrix without subdiagonals is its own factor.
    const bool changes = shape_.lower > 0;
    const Index first_to_store = changes ? steps.first + 1 : steps.end;
    stage.skip_fill_in(steps.first == 0 ? 0 : steps.first + shape_.reach);
    bring(stage, ahead, steps.first + lead - 1);
    const bool singular =
        factor_sweep(shape_, stage.view(), x, steps, [&](Index j, Pack<Real> offset) BASALT_INLINE_LAMBDA {
          offsets[j] = offset;
          bring(stage, ahead, j + lead);
          // Stores lag by a column, so as not to wait for this step.
          if (j >= first_to_store) stage.store_column();
        });
    // The columns after the stretch go back half done, and the next stretch takes them up.
    for (Index j = steps.end - 1; changes && j < stretch.columns(shape_).end; ++j) stage.store_column();
    stage.flush();
    pivots_.scatter(offsets_, steps);
    return singular;
  }

  [[gnu::noinline]] bool solve(const Stretch& stretch, BandStage<T>& stage, V* x, Ahead& ahead, bool loads) {
    const Pack<Real>* offsets = offsets_ - stretch.steps.first;
    const auto sweeps = solve_sweeps<1>(
        shape_, call_.problem.op, stage.view(), [offsets](Index j) { return offsets[j]; },
        MatrixView<V>{x, 0});
    bool singular = false;
    if (stretch.forward) {
      singular |= sweeps.forward(stretch.steps, [&](Index j) BASALT_INLINE_LAMBDA {
        loads ? bring(stage, ahead, j + 2) : ahead.short_step();
      });
    }
    if (stretch.backward) {
      stage.load_until(shape_.n);
      singular |=
          sweeps.backward(stretch.steps, [&](Index /*j*/) BASALT_INLINE_LAMBDA { ahead.short_step(); });
    }
    return singular;
  }

  const BandCall& call_;
  BandShape<> shape_;
  Index block_;
  Index first_;
  Index count_;
  LaneArrays<Real> bands_;
  LaneArrays<Real> b_;
  LanePivots<Real> pivots_;
  V* band_;
  V* x_;
  Pack<Real>* offsets_;
};

template <class T>
void run(const BandCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  for (Index group = first; group < end; ++group) Group<T>(call, block, group, scratch).run(group + 1 < end);
}

}  // namespace

cpu::BandJob plan_lanes(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BandJob{run<T>, divide_up(problem.count, lanes_of<T>),
                        static_cast<std::size_t>(ScratchLayout<T>(problem, block).end) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
