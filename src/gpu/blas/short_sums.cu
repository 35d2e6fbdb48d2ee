// Copies into shared memory need no registers, so a warp has all of its part of A on the way at once.
#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/results.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// A group of lanes, up to a warp, takes as many rows of one member.
struct Groups {
  int lane_bits;
  /// Odd, so that the rows spread over the banks.
  int pitch;

  explicit Groups(const Problem& problem)
      : lane_bits(ceil_log2(std::min<Index>(problem.m, warp_size))), pitch(static_cast<int>(problem.k) | 1) {}

  [[nodiscard]] BASALT_INLINE int lanes() const { return 1 << lane_bits; }
  /// A group's rows of A, and then x.
  [[nodiscard]] BASALT_INLINE int entries() const { return (lanes() + 1) * pitch; }
};

template <class T>
class ShortSums {
 public:
  static constexpr int max_threads = 128;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    if (problem.k > most_terms) return std::nullopt;
    const Groups groups(problem);
    const int per_block = max_threads / groups.lanes();
    return jobs(problem).grid(per_block, max_threads, per_block * groups.entries() * int{sizeof(T)});
  }

  ShortSums(const BlasCall& call, const Variant& /*variant*/)
      : call_(call), jobs_(jobs(call.problem)), groups_(call.problem) {}

  BASALT_DEVICE void operator()() const {
    const int group = Thread::rank() >> groups_.lane_bits;
    const int lane = Thread::rank() & (groups_.lanes() - 1);
    T* const rows = scratch_at<T>(0) + group * groups_.entries();
    T* const x = rows + groups_.lanes() * groups_.pitch;
    jobs_.for_each_run(max_threads >> groups_.lane_bits, [&](int first) {
      // Spare groups repeat the last job, to keep the barriers whole.
      const Job job = jobs_[std::min(first + group, jobs_.count() - 1)];
      const Member product(call_, job.member);
      const int top = job.down << groups_.lane_bits;
      fetch(product, top, lane, rows, x);
      const bool has_row = first + group < jobs_.count() && top + lane < product.m();
      const Results<T, 1, 1> out(product, {top + lane, 0, has_row ? product.m() : 0}, [](int) { return 0; });
      Thread::wait_copies<0>();
      Warp::sync();
      if (has_row) out.store([&](int, int) { return sum(product, rows + lane * groups_.pitch, x); });
      if constexpr (!starts_every_block) Warp::sync();
    });
  }

 private:
  using Member = Product<T, Family::Vector>;

  static constexpr int most_terms = 64;

  static Jobs jobs(const Problem& problem) {
    return {ceil_div(problem.m, Groups(problem).lanes()), 1, problem.count};
  }

  /// Neighbouring lanes follow A's layout.
  BASALT_DEVICE void fetch(const Member& product, int top, int lane, T* rows, T* x) const {
    const int height = std::min(groups_.lanes(), product.m() - top);
    const bool by_columns = product.problem.op == Op::NoTrans;
    if (by_columns && lane < height) {
      copy_line(&product.a.stored(top + lane, 0), product.a.column_step, rows + lane * groups_.pitch, 1,
                product.terms());
    }
    BASALT_NO_UNROLL
    for (int term = lane; term < product.terms(); term += groups_.lanes()) {
      Thread::copy_async(x + term, &product.b_transposed.stored(0, term), true);
      if (!by_columns)
        copy_line(&product.a.stored(top, term), product.a.row_step, rows + term, groups_.pitch, height);
    }
    Thread::commit_copies();
  }

  static BASALT_DEVICE void copy_line(const T* from, Index from_step, T* to, int to_step, int count) {
    BASALT_UNROLL_TWICE
    for (int i = 0; i < count; ++i, from += from_step, to += to_step) Thread::copy_async(to, from, true);
  }

  static BASALT_DEVICE T sum(const Member& product, const T* row, const T* x) {
    T total = zero<T>();
    BASALT_UNROLL_TWICE
    for (int term = 0; term < product.terms(); ++term) {
      total = plus_product(total, conjugate_if(product.a.conjugate, row[term]),
                           conjugate_if(product.b_transposed.conjugate, x[term]));
    }
    return total;
  }

  BlasCall call_;
  Jobs jobs_;
  Groups groups_;
};

}  // namespace

std::optional<BlasPlan> plan_short_sums(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<ShortSums<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
