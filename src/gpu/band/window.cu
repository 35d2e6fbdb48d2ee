#include "gpu/band/warp_sweep.hpp"
#include "gpu/band/window_elimination.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Lower, int Reach>
class WindowFactor {
 public:
  static constexpr int max_threads = round_up(Reach, warp_size);

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    const BandShape<int> shape(problem);
    if (shape.lower > Lower || shape.reach > Reach) return std::nullopt;
    const int for_solve = problem.routine == Routine::Gbsv ? BackSubstitution::staged_entries * sizeof(T) : 0;
    return Grid{problem.count, max_threads,
                std::max(typename Elimination::Layout(shape).scratch.bytes(), for_solve)};
  }

  WindowFactor(const BandCall& call, const Variant& /*variant*/)
      : call_(call), shape_(call.problem), layout_(shape_) {}

  BASALT_DEVICE void operator()() const {
    for (Index member = Thread::block(); member < call_.problem.count; member += Thread::blocks()) {
      const MatrixView<T> a = band_of<T>(call_, member);
      T* rhs = call_.problem.routine == Routine::Gbsv ? call_.b.at<T>(member) : nullptr;
      const Info info = Elimination(shape_, layout_, a, call_.pivots.at<Pivot>(member), rhs).run();
      if (Thread::rank() == 0) call_.info[member] = info;
      Elimination::sync();
      if (rhs != nullptr && Elimination::is_first_warp()) finish_solve(a, rhs, info);
      Elimination::sync();
    }
  }

 private:
  using Elimination = WindowElimination<T, Lower, max_threads>;
  using BackSubstitution = WarpSweep<T, Triangle::Upper, false, max_threads / warp_size, 1>;

  BASALT_DEVICE void finish_solve(MatrixView<T> factors, T* rhs, Info info) const {
    if (info != 0) return fill_with_nan(Warp{}, rhs, shape_.n);
    const WarpSystem<T> system{
        .factors = factors, .pivots = nullptr, .rhs = {rhs, 0}, .rhs_count = 1, .conjugate = false};
    BackSubstitution(system, shape_, scratch_at<T>(0)).run();
  }

  BandCall call_;
  BandShape<int> shape_;
  typename Elimination::Layout layout_;
};

template <class T>
std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
  return first_fitting<WindowFactor<T, 12, 32>, WindowFactor<T, 40, 96>>(problem, variant);
#else
  return first_fitting<WindowFactor<T, 4, 32>, WindowFactor<T, 8, 32>, WindowFactor<T, 12, 32>,
                       WindowFactor<T, 16, 32>, WindowFactor<T, 24, 32>, WindowFactor<T, 32, 32>,
                       WindowFactor<T, 16, 64>, WindowFactor<T, 24, 64>, WindowFactor<T, 32, 64>,
                       WindowFactor<T, 40, 96>>(problem, variant);
#endif
}

}  // namespace

std::optional<Plan> plan_band_window(const Problem& problem, const Variant& variant) {
  const BandShape<> shape(problem);
  if (!is_fusable(problem) || !has_int_indices(problem) || shape.lower == 0 || shape.reach == 0)
    return std::nullopt;
  return with_value(problem.precision, [&]<class T>() { return plan<T>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
