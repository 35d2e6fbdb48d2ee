#include "gpu/band/warp_sweep.hpp"
#include "gpu/band/window_elimination.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Lower, int Reach>
class WindowFactor {
 public:
  static constexpr int max_threads = WindowElimination<T, Lower, Reach>::threads;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    const BandShape<int> shape(problem);
    if (shape.lower > Lower || shape.reach > Reach) return std::nullopt;
    const int for_solve = problem.routine == Routine::Gbsv ? BackSubstitution::staged_entries * sizeof(T) : 0;
    return Grid{problem.count, max_threads, std::max(Elimination::scratch_bytes(shape.n), for_solve)};
  }

  WindowFactor(const BandCall& call, const Variant& /*variant*/) : call_(call), shape_(call.problem) {
    // gbtrf forms addresses in b, though it never uses them.
    if (call.problem.routine == Routine::Gbtrf) call_.b = call.ab;
  }

  BASALT_DEVICE void operator()() const {
    for (Index member = Thread::block(); member < call_.problem.count; member += Thread::blocks()) {
      const MatrixView<T> a = band_of<T>(call_, member);
      const bool solves = call_.problem.routine == Routine::Gbsv;
      T* rhs = call_.b.at<T>(member);
      const Info info = Elimination(shape_, a, call_.pivots.at<Pivot>(member), rhs, solves).run();
      if (Thread::rank() == 0) call_.info[member] = info;
      Elimination::sync();
      if (solves && Elimination::warp() == 0) finish_solve(a, rhs, info);
      Elimination::sync();
    }
  }

 private:
  using Elimination = WindowElimination<T, Lower, Reach>;
  using BackSubstitution = WarpSweep<T, Triangle::Upper, false, max_threads / warp_size, 1>;

  BASALT_DEVICE void finish_solve(MatrixView<T> factors, T* rhs, Info info) const {
    const WarpSystem<T> system{
        .factors = factors, .pivots = nullptr, .rhs = {rhs, 0}, .rhs_count = 1, .conjugate = false};
    BackSubstitution(system, shape_, scratch_at<T>(0)).run();
    if (info != 0) fill_with_nan(Warp{}, rhs, shape_.n);
  }

  BandCall call_;
  BandShape<int> shape_;
};

template <class T>
std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
  return first_fitting<BandCall, WindowFactor<T, 12, 24>, WindowFactor<T, 40, 80>>(problem, variant);
#else
  return first_fitting<BandCall, WindowFactor<T, 4, 8>, WindowFactor<T, 8, 16>, WindowFactor<T, 12, 24>,
                       WindowFactor<T, 16, 32>, WindowFactor<T, 24, 32>, WindowFactor<T, 32, 32>,
                       WindowFactor<T, 16, 64>, WindowFactor<T, 24, 48>, WindowFactor<T, 32, 64>,
                       WindowFactor<T, 40, 80>>(problem, variant);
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
