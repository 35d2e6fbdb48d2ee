#include "gpu/dense/lane_jobs.hpp"
#include "gpu/dense/lane_vector.hpp"
#include "gpu/dense/plans.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Size, int Rows>
class VectorKernel {
  using Jobs = LaneJobs<Size>;

 public:
  static constexpr int max_threads = Jobs::threads;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    if (problem.m > Index{Size} * Rows) return std::nullopt;
    return Jobs::grid(problem.count * problem.nrhs);
  }

  VectorKernel(const DenseCall& call, const Variant& /*variant*/) : call_(call) {}

  BASALT_DEVICE void operator()() const {
    const Problem& problem = call_.problem;
    Jobs::for_each(problem.count * problem.nrhs, [&](Index job, bool has_job) {
      const Index member = problem.nrhs == 1 ? job : job / problem.nrhs;
      const Index column = job - member * problem.nrhs;
      LaneVector<T, Size, Rows> vector(call_, member, column, has_job);
      const Info info = problem.routine == Routine::Getrs   ? vector.solve_lu()
                        : problem.routine == Routine::Potrs ? vector.solve_cholesky()
                                                            : vector.reflect();
      const bool reports =
          problem.routine != Routine::Unmqr && call_.info != nullptr && has_job && column == 0;
      if (reports && Warp::rank() % Size == 0) call_.info[member] = info;
    });
  }

 private:
  DenseCall call_;
};

}  // namespace

std::optional<DensePlan> plan_dense_vector(const Problem& problem, const Variant& variant) {
  const Routine routine = problem.routine;
  if (routine != Routine::Getrs && routine != Routine::Potrs && routine != Routine::Unmqr)
    return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<DenseCall, VectorKernel<T, 32, 2>>(problem, variant);
#else
    return first_fitting<DenseCall, VectorKernel<T, 4, 2>, VectorKernel<T, 8, 2>, VectorKernel<T, 16, 2>, VectorKernel<T, 32, 2>,
                            VectorKernel<T, 32, 5>, VectorKernel<T, 32, 8>>(problem, variant);
#endif
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
