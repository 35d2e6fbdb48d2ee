#include "gpu/blas/plans.hpp"
#include "gpu/blas/sliced.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

std::optional<BlasPlan> plan_sliced_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    if (variant.rows == 1) return plan_kernel<SlicedProduct<T, 1>>(problem, variant);
    return plan_kernel<SlicedProduct<T, 2>>(problem, variant);
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
