#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/warp_tile.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, Family Served, int Rows, int Columns, int Steps>
class WarpKernel {
 public:
  static constexpr int warps = 4;
  static constexpr int max_threads = warps * warp_size;
  static constexpr int min_blocks = resident_blocks<T>(Rows, Columns) - (Served == Family::Mirrored ? 1 : 0);

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(warps, max_threads);
  }

  WarpKernel(const BlasCall& call, const Variant& /*variant*/) : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Warp::index(), warps, [&](const Job& job) {
      const int top = job.down * Rows;
      const int left = job.across * Columns;
      if (!is_tile_written(call_.problem, top, left, Rows, Columns)) return;
      const Product<T, Served> product(call_, job.member);
      WarpTile<T, Served, Rows, Columns> tile(product, top, left);
      tile.update([&] { tile.template add_terms<Steps>(product.terms()); });
    });
  }

 private:
  static Jobs jobs(const Problem& problem) {
    return {ceil_div(problem.m, Rows), ceil_div(problem.n, Columns), problem.count};
  }

  BlasCall call_;
  Jobs jobs_;
};

}  // namespace

std::optional<BlasPlan> plan_warp_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    return with_warp_tile<T>(variant, [&]<int Rows, int Columns, int Steps>() {
      return is_mirrored(problem.routine)
                 ? plan_kernel<WarpKernel<T, Family::Mirrored, Rows, Columns, Steps>>(problem, variant)
                 : plan_kernel<WarpKernel<T, Family::Plain, Rows, Columns, Steps>>(problem, variant);
    });
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
