// gbtrf and gbsv for wide bands, a member a task: factor a panel of columns, then update the rest at once.
#include "cpu/band/column_solver.hpp"
#include "cpu/band/outcome.hpp"
#include "cpu/band/panel.hpp"
#include "cpu/band/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Where a thread's arrays begin in its scratch, in packs. The strips come first.
template <class T>
struct ScratchLayout {
  Index panel;
  Index x;
  Index end;

  ScratchLayout(const BandShape<>& shape, const BlockSizes<T>& sizes, bool solves)
      : panel(sizes.strips * sizes.strip_rows),
        x(panel + Panel<T>::scratch_packs(sizes)),
        end(x + (solves ? ColumnSolver<T>::scratch_packs(shape) + sizes.unit : 0)) {}
};

template <class T>
class BlockedLu {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;

 public:
  BlockedLu(const BandCall& call, int block, Index member, Index following, std::byte* scratch)
      : call_(call),
        shape_(call.problem),
        sizes_(shape_, block),
        layout_(shape_, sizes_, call.problem.nrhs > 0),
        a_(band_of<T>(call, member)),
        following_(band_of<T>(call, following)),
        pivots_(call.pivots.at<Pivot>(member)),
        b_(call.problem.nrhs > 0 ? call.b.at<T>(member) : nullptr),
        x_(reinterpret_cast<V*>(scratch) + layout_.x),
        strips_(shape_, sizes_, a_, reinterpret_cast<V*>(scratch)),
        panel_(sizes_, reinterpret_cast<V*>(scratch) + layout_.panel) {}

  /// Returns whether the member is singular.
  bool run() {
    const ColumnSolver<T> solver(shape_, a_, pivots_, x_);
    if (b_ != nullptr) {
      std::fill_n(x_ + ColumnSolver<T>::scratch_packs(shape_), sizes_.unit, zero<V>());
      solver.load(b_);
    }
    for (Index j = 0; j < shape_.factor_columns(); j += sizes_.width) advance(j);
    if (singular_ || b_ == nullptr) return singular_;
    solver.template solve_triangle<Triangle::Upper>(b_);
    for (Index rhs = 1; rhs < call_.problem.nrhs; ++rhs) solver.solve(Op::NoTrans, b_ + rhs * call_.ldb);
    return false;
  }

 private:
  /// Takes the panel that begins at column `j`.
  void advance(Index j) {
    const auto steps = static_cast<int>(std::clamp<Index>(shape_.steps() - j, 0, sizes_.width));
    const auto rows = static_cast<int>(std::clamp<Index>(shape_.m - j, 0, sizes_.width + shape_.lower));
    const Index end = std::min(j + sizes_.width, shape_.n);
    strips_.load_until(end);
    for (Index c = j; c < end; c += lanes) {
      panel_.load(static_cast<int>(c - j), strips_.at(c) + j, round_up(rows, sizes_.unit));
    }
    factor_panel(j, steps, rows);
    for (Index c = j; c < end; c += lanes) strips_.retire(j);

    strips_.load_until(last_column_ + 1);
    Index c = j + sizes_.width;
    for (; steps > 0 && c + lanes <= last_column_; c += Index{2} * lanes) {
      panel_.update(std::array{strips_.at(c) + j, strips_.at(c + lanes) + j}, steps, rows);
    }
    if (steps > 0 && c <= last_column_) panel_.update(std::array{strips_.at(c) + j}, steps, rows);
  }

  [[gnu::noinline]] void factor_panel(Index first, int steps, int rows) {
    const typename Panel<T>::Work work{
        .steps = steps,
        .rows = rows,
        .columns = static_cast<int>(std::min<Index>(sizes_.width, shape_.n - first)),
        .lower = static_cast<int>(shape_.lower),
        .reach = static_cast<int>(shape_.reach),
        .a = {&a_(first, first), a_.ld},
        .x = b_ == nullptr ? nullptr : x_ + first / lanes,
        .solved = b_ == nullptr ? nullptr : b_ + first};

    // Each step fetches a column, of this member or the next, that a later panel will load.
    const Index ahead = first + std::min(shape_.reach + Index{3} * sizes_.width, shape_.n);
    const Index c = ahead < shape_.n ? ahead : ahead - shape_.n;
    const T* wanted = &(ahead < shape_.n ? a_ : following_)(c - shape_.above(c), c);
    const Index bytes = (shape_.above(c) + shape_.below(c) + 1) * Index{sizeof(T)};
    singular_ |= panel_.factor(
        work, [&](int k) BASALT_INLINE_LAMBDA { prefetch(wanted + k * (work.a.ld + 1), bytes); });

    Index lowest = 0;
    for (int k = 0; k < steps; ++k) {
      lowest = std::max(lowest, first + panel_.pivot_row(k));
      pivots_[first + k] = static_cast<Pivot>(first + panel_.pivot_row(k) + 1);
    }
    last_column_ = std::max(last_column_, std::min(lowest + shape_.upper, shape_.n - 1));
  }

  const BandCall& call_;
  BandShape<> shape_;
  BlockSizes<T> sizes_;
  ScratchLayout<T> layout_;
  MatrixView<T> a_;
  MatrixView<T> following_;
  Pivot* pivots_;
  /// The first right-hand side, which is eliminated along with each panel.
  T* b_;
  V* x_;
  Strips<T> strips_;
  Panel<T> panel_;
  /// Beyond it, the pivot rows so far hold only zeros.
  Index last_column_ = 0;
  bool singular_ = false;
};

template <class T>
void run(const BandCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  for (Index member = first; member < end; ++member) {
    const bool singular = BlockedLu<T>(call, block, member, std::min(member + 1, end - 1), scratch).run();
    conclude<T>(call, member, singular, 0, call.problem.nrhs);
  }
}

}  // namespace

cpu::BandJob plan_blocked(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    const BandShape<> shape(problem);
    const ScratchLayout<T> layout(shape, BlockSizes<T>(shape, block), problem.nrhs > 0);
    return cpu::BandJob{run<T>, problem.count, static_cast<std::size_t>(layout.end) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
