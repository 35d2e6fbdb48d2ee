// Copies and rank-one updates: lanes walk through the entries of C in the order of its memory.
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
      : call_(call),
        lanes_log2_(lanes_log2_for(call.problem.m * call.problem.n)),
        parts_(ceil_div(call.problem.m * call.problem.n, Index{depth} << lanes_log2_)),
        down_((1 << lanes_log2_) % call.problem.m),
        across_((1 << lanes_log2_) / call.problem.m) {}

  [[nodiscard]] Index jobs() const {
    return ceil_div(call_.problem.count, full_team >> lanes_log2_) * parts_;
  }

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      const Index member = job / parts_ * (full_team >> lanes_log2_) + (lane >> lanes_log2_);
      const Index first = (job % parts_ * depth << lanes_log2_) + (lane & ((1 << lanes_log2_) - 1));
      if (member < call_.problem.count) run(member, first);
    });
  }

 private:
  /// The entries of a lane. It loads them all before it stores one, to keep memory busy.
  static constexpr int depth = sizeof(T) <= 8 ? 8 : 4;

  /// The lanes of one member. A team takes several small members.
  static int lanes_log2_for(Index entries) {
    const Index lanes = std::clamp<Index>(ceil_div(entries, depth), std::min<Index>(entries, 8), full_team);
    return std::bit_width(static_cast<unsigned>(lanes - 1));
  }

  /// Calls `function(slot, i, j)` for those of a lane's entries that exist.
  template <class Function>
  BASALT_INLINE void for_each_own(std::uint32_t i, std::uint32_t j, const Function& function) const {
    const auto m = static_cast<std::uint32_t>(call_.problem.m);
    BASALT_UNROLL
    for (int slot = 0; slot < depth; ++slot) {
      if (j < static_cast<std::uint32_t>(call_.problem.n)) function(slot, i, j);
      i += down_;
      j += across_ + (i >= m ? 1 : 0);
      i -= i >= m ? m : 0;
    }
  }

  BASALT_INLINE void run(Index member, Index first) const {
    const auto top = static_cast<std::uint32_t>(first % call_.problem.m);
    const auto left = static_cast<std::uint32_t>(first / call_.problem.m);
    const OperandView<T> c(call_.c, member);
    std::array<T, depth> values;
    if constexpr (Updates) {
      const T alpha = scalar_of<T>(call_.alpha, member);
      if (is_zero(alpha)) return;
      const OperandView<T> x(call_.a, member);
      const OperandView<T> y(call_.b, member);
      std::array<T, depth> of_x;
      std::array<T, depth> of_y;
      for_each_own(top, left, [&](int slot, Index i, Index j) BASALT_INLINE_LAMBDA {
        values[slot] = c.stored(i, j);
        of_x[slot] = x.stored(i, 0);
        of_y[slot] = y.stored(0, j);
      });
      for_each_own(top, left, [&](int slot, Index i, Index j) BASALT_INLINE_LAMBDA {
        c.stored(i, j) = values[slot] + scaled(alpha, of_x[slot] * conjugate_if(y.conjugate, of_y[slot]));
      });
    } else {
      const OperandView<T> a(call_.a, member);
      for_each_own(top, left,
                   [&](int slot, Index i, Index j) BASALT_INLINE_LAMBDA { values[slot] = a.stored(i, j); });
      for_each_own(top, left, [&](int slot, Index i, Index j) BASALT_INLINE_LAMBDA {
        c.stored(i, j) = conjugate_if(a.conjugate, values[slot]);
      });
    }
  }

  BlasCall call_;
  int lanes_log2_;
  /// The jobs that share one member.
  Index parts_;
  /// From one entry of a lane to its next.
  std::uint32_t down_;
  std::uint32_t across_;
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
