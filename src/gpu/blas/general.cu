#include "gpu/blas/plans.hpp"
#include "kernels/blas_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
class GeneralBlas {
 public:
  static constexpr int max_threads = 128;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    const bool needs_one_warp = is_triangular(problem.routine) || problem.m * problem.n <= warp_size;
    return Grid{BlasTasks(problem).count(), needs_one_warp ? warp_size : max_threads};
  }

  GeneralBlas(const BlasCall& call, const Variant& /*variant*/) : call_(call), tasks_(call.problem) {}

  BASALT_DEVICE void operator()() const {
    for (Index task = Thread::block(); task < tasks_.count(); task += Thread::blocks()) {
      tasks_.run<T>(Block{}, call_, task);
    }
  }

 private:
  BlasCall call_;
  BlasTasks tasks_;
};

}  // namespace

std::optional<BlasPlan> plan_blas_general(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<GeneralBlas<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
