#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// A tiny gemm. A thread fetches one entry of each operand of several members. Those copies need no
/// registers, so that much more is on its way than in EntryProduct.
template <class T>
class GatheredProduct {
 public:
  static constexpr int max_threads = 256;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    if (std::max({problem.m, problem.n, problem.k}) > largest) return std::nullopt;
    const GatheredProduct kernel({problem}, variant);
    return kernel.members_.grid(kernel.teams_ * variant.members, max_threads,
                                3 * max_threads * variant.members * int{sizeof(T)});
  }

  GatheredProduct(const BlasCall& call, const Variant& variant)
      : call_(call),
        members_(1, 1, call.problem.count),
        places_(std::max(call.problem.m, call.problem.k), std::max(call.problem.n, call.problem.k), 1),
        teams_(static_cast<int>(max_threads / std::max(call.problem.m, call.problem.k) /
                                std::max(call.problem.n, call.problem.k))),
        per_team_(variant.members) {}

  BASALT_DEVICE void operator()() const {
    const Job place = places_[Thread::rank()];
    T* const own = scratch_at<T>(0) + Thread::rank();
    members_.for_each_run(teams_ * per_team_, [&](int first) {
      const int end = place.member < teams_ ? std::min(first + teams_ * per_team_, members_.count()) : 0;
      const auto for_each_member = [&](const auto& function) {
        T* slots = own;
        BASALT_NO_UNROLL
        for (int member = first + place.member; member < end; member += teams_, slots += 3 * max_threads)
          function(Member(call_, member), place.down, place.across, slots);
      };
      for_each_member([&](auto... arguments) { fetch(arguments...); });
      Thread::commit_copies();
      Thread::wait_copies<0>();
      Block::sync();
      for_each_member([&](auto... arguments) { multiply(arguments...); });
      if constexpr (!starts_every_block) Block::sync();
    });
  }

 private:
  using Member = Product<T, Family::Plain>;

  static constexpr int largest = 8;
  static constexpr int of_b = max_threads;
  static constexpr int of_c = 2 * max_threads;

  static BASALT_DEVICE void fetch(const Member& product, int i, int j, T* slots) {
    if (i < product.m() && j < product.terms()) Thread::copy_async(slots, &product.a.stored(i, j), true);
    if (i < product.terms() && j < product.n())
      Thread::copy_async(slots + of_b, &product.b_transposed.stored(j, i), true);
    if (i < product.m() && j < product.n())
      Thread::copy_async(slots + of_c, &product.c.stored(i, j), !is_zero(product.beta));
  }

  BASALT_DEVICE void multiply(const Member& product, int i, int j, const T* slots) const {
    if (i >= product.m() || j >= product.n()) return;
    const T* const row = slots - Index{j} * places_.down();
    const T* const column = slots + of_b - i;
    T sum = zero<T>();
    BASALT_UNROLL
    for (int term = 0; term < largest; ++term) {
      if (term >= product.terms()) break;
      sum = plus_product(sum, conjugate_if(product.a.conjugate, row[Index{term} * places_.down()]),
                         conjugate_if(product.b_transposed.conjugate, column[term]));
    }
    product.c.stored(i, j) = scaled(product.alpha, sum) + scaled(product.beta, slots[of_c]);
  }

  BlasCall call_;
  Jobs members_;
  /// Numbers a block's threads by team, row and column.
  Jobs places_;
  int teams_;
  int per_team_;
};

}  // namespace

std::optional<BlasPlan> plan_gathered_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<GatheredProduct<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
