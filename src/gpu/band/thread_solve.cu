#include "gpu/band/thread_sweep.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, bool Transposed, int Lower, int Reach>
class ThreadSolve {
 public:
  static constexpr int max_threads = (1 + most_strips) * warp_size;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    const BandShape<> shape(problem);
    if (shape.lower > Lower || shape.reach > Reach) return std::nullopt;
    return layout_for(problem, variant).grid();
  }

  ThreadSolve(const BandCall& call, const Variant& variant)
      : call_(call), shape_(call.problem), layout_(layout_for(call.problem, variant)) {}

  BASALT_DEVICE void operator()() const {
    const bool conjugate = call_.problem.op == Op::ConjTrans;
    for (Index index = Thread::block(); index < layout_.groups; index += Thread::blocks()) {
      const Group<T> group(call_, layout_, index);
      const Info first =
          std::conditional_t<Transposed, UpperSweep, LowerSweep>(group, shape_, conjugate).run();
      const Info second =
          std::conditional_t<Transposed, LowerSweep, UpperSweep>(group, shape_, conjugate).run();
      group.finish(call_, first_failure(first, second));
    }
  }

 private:
  using LowerSweep = ThreadSweep<T, Triangle::Lower, Transposed, Lower>;
  using UpperSweep = ThreadSweep<T, Triangle::Upper, Transposed, Reach>;

  static GroupLayout<T> layout_for(const Problem& problem, const Variant& variant) {
    return {problem, variant,
            larger(LowerSweep::staged_sizes(variant.block), UpperSweep::staged_sizes(variant.block))};
  }

  BandCall call_;
  BandShape<int> shape_;
  GroupLayout<T> layout_;
};

template <class T, bool Transposed>
std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
  return first_fitting<BandCall, ThreadSolve<T, Transposed, 3, 6>>(problem, variant);
#else
  return first_fitting<BandCall, ThreadSolve<T, Transposed, 1, 2>, ThreadSolve<T, Transposed, 3, 6>,
                       ThreadSolve<T, Transposed, 6, 12>, ThreadSolve<T, Transposed, 10, 20>,
                       ThreadSolve<T, Transposed, 16, 32>>(problem, variant);
#endif
}

}  // namespace

std::optional<Plan> plan_band_thread_solve(const Problem& problem, const Variant& variant) {
  if (problem.routine != Routine::Gbtrs || !has_int_indices(problem)) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
    return problem.op == Op::NoTrans ? plan<T, false>(problem, variant) : plan<T, true>(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
