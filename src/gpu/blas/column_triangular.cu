// trmm and trsm with a thread a column of B.
#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/product.hpp"
#include "kernels/blas_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
class ColumnTriangular {
 public:
  static constexpr int max_threads = 128;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(max_threads, max_threads);
  }

  ColumnTriangular(const BlasCall& call, const Variant& /*variant*/)
      : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Thread::rank(), max_threads, [&](const Job& job) {
      const Product<T, Family::Trmm> product(call_, job.member);
      if (!is_zero(product.alpha)) {
        triangular_column(call_.problem, product.a, product.c, product.alpha, job.across);
        return;
      }
      for (int i = 0; i < product.m(); ++i) product.c.stored(i, job.across) = zero<T>();
    });
  }

 private:
  static Jobs jobs(const Problem& problem) { return {1, problem.n, problem.count}; }

  BlasCall call_;
  Jobs jobs_;
};

}  // namespace

std::optional<BlasPlan> plan_column_triangular(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<ColumnTriangular<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
