// Copies and rank-one updates: a lane takes entries of one row of C. Its columns lie apart, so that in
// each its neighbours take the entries that follow in memory.
#include "kernels/blas_view.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T, bool Updates>
class Stream {
 public:
  using Scratch = NoScratch;

  explicit Stream(const BlasCall& call)
      : call_(as_rows(call)),
        spacing_(spacing_for(call_.problem)),
        firsts_(ceil_div(call_.problem.n, spacing_ * depth) * spacing_),
        run_mask_(firsts_ == spacing_ ? 0 : -spacing_),
        lanes_(call_.problem.m * firsts_ * call_.problem.count) {}

  [[nodiscard]] Index jobs() const { return ceil_div(lanes_, full_team); }

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      const Index number = job * full_team + lane;
      if (number >= lanes_) return;
      const Index column = number / call_.problem.m;
      const Index member = column / firsts_;
      const Index first = column - member * firsts_;
      const Index j = first + (first & run_mask_) * (depth - 1);
      if (j < call_.problem.n) run(member, number - column * call_.problem.m, j);
    });
  }

 private:
  /// The entries of a lane. It loads them all before it stores one, to keep memory busy.
  static constexpr int depth = (Updates && sizeof(T) == 4 ? 48 : 64) / sizeof(T);

  /// In a wide matrix a lane's columns lie only so far apart that a team's entries in each are adjacent. That
  /// spacing is a power of two.
  static Index spacing_for(const Problem& problem) {
    const auto near =
        static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(ceil_div(full_team, problem.m))));
    const Index widest = ceil_div(problem.n, depth);
    return widest > 8 * near ? near : widest;
  }

  static BlasCall as_rows(BlasCall call) {
    if (Updates || call.problem.n > 1) return call;
    std::swap(call.problem.m, call.problem.n);
    call.a = call.a.transposed();
    call.c = call.c.transposed();
    return call;
  }

  /// Calls `function(slot, entry)` for a lane's entries of `view`, the first of which is (i, j).
  template <class Function>
  BASALT_INLINE void for_each_own(const OperandView<T>& view, Index i, Index j,
                                  const Function& function) const {
    const auto columns = static_cast<std::uint32_t>(call_.problem.n - j);
    T* entry = view.origin;
    advance(entry, i * view.row_step + j * view.column_step);
    BASALT_UNROLL
    for (int slot = 0; slot < depth; ++slot, advance(entry, spacing_ * view.column_step)) {
      if (slot * static_cast<std::uint32_t>(spacing_) < columns) function(slot, *entry);
    }
  }

  [[nodiscard]] BASALT_INLINE std::array<T, depth> load(const OperandView<T>& view, Index i, Index j) const {
    std::array<T, depth> values{};
    for_each_own(view, i, j, [&](int slot, T entry) BASALT_INLINE_LAMBDA { values[slot] = entry; });
    return values;
  }

  BASALT_INLINE void run(Index member, Index i, Index j) const {
    const OperandView<T> a(call_.a, member);
    const OperandView<T> c(call_.c, member);
    if constexpr (Updates) {
      const T alpha = scalar_of<T>(call_.alpha, member);
      if (is_zero(alpha)) return;
      const OperandView<T> b(call_.b, member);
      const auto old = load(c, i, j);
      const auto y = load(b, 0, j);
      const T x = a.stored(i, 0);
      for_each_own(c, i, j, [&](int slot, T& entry) BASALT_INLINE_LAMBDA {
        entry = old[slot] + scaled(alpha, x * conjugate_if(b.conjugate, y[slot]));
      });
    } else {
      const auto values = load(a, i, j);
      for_each_own(c, i, j, [&](int slot, T& entry) BASALT_INLINE_LAMBDA {
        entry = conjugate_if(a.conjugate, values[slot]);
      });
    }
  }

  BlasCall call_;
  /// From one of a lane's columns to its next.
  Index spacing_;
  /// The columns of a member that are some lane's first. They come in runs of `spacing_`.
  Index firsts_;
  /// Rounds down to the start of such a run.
  Index run_mask_;
  Index lanes_;
};

}  // namespace

void run_blas_stream(int device, const BlasCall& call) {
  const auto run = [&](const auto& kernel) { launch(device, kernel, kernel.jobs()); };
  with_value(call.problem.precision, [&]<class T>() {
    if (is_copy(call.problem.routine)) return run(Stream<T, false>(call));
    run(Stream<T, true>(call));
  });
}

}  // namespace basalt::openmp
