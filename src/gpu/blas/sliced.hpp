// Products with one column, whose sums several threads share.
#pragma once

#include "gpu/blas/jobs.hpp"
#include "gpu/blas/panel.hpp"
#include "gpu/blas/results.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

/// How a block's threads divide into jobs and the slices of their sums. Neighbours follow A's layout.
struct Slicing {
  static constexpr Index whole_device = Index{1} << 18;
  static constexpr Index fewest_terms = 4;

  int slice_bits;
  int job_bits;
  /// The bits of a thread's rank at which its slice and its job begin.
  int slice_shift;
  int job_shift;

  /// A call with fewer than `threads_to_fill` threads is bound by latency, so its sums are cut finer than the
  /// variant asks.
  Slicing(const Problem& problem, const Variant& variant, int element_bytes, Index threads_to_fill) {
    const bool along_sum = problem.op != Op::NoTrans;
    const Index rows = ceil_div(problem.m, variant.rows);
    const Index to_fill = ceil_div(ceil_div(threads_to_fill, rows), std::min(problem.count, threads_to_fill));
    const int wanted = ceil_log2(
        std::max(ceil_div(problem.k, variant.block), std::min(to_fill, ceil_div(problem.k, fewest_terms))));
    const int all = ceil_log2(variant.threads);
    // Fewer neighbours down a column would waste much of each access to memory.
    const int kept = along_sum ? 0 : std::min(ceil_log2(128 / element_bytes), ceil_log2(rows));
    slice_bits = std::min(wanted, all - kept);
    job_bits = all - slice_bits;
    slice_shift = along_sum ? 0 : job_bits;
    job_shift = along_sum ? slice_bits : 0;
  }

  [[nodiscard]] BASALT_INLINE int slices() const { return 1 << slice_bits; }
  [[nodiscard]] BASALT_INLINE int jobs() const { return 1 << job_bits; }
  [[nodiscard]] BASALT_DEVICE int slice() const { return Thread::rank() >> slice_shift & (slices() - 1); }
  [[nodiscard]] BASALT_DEVICE int job() const { return Thread::rank() >> job_shift & (jobs() - 1); }
  /// The ranks of a job's threads are `step()` apart, within `span()` ranks.
  [[nodiscard]] BASALT_INLINE int step() const { return 1 << slice_shift; }
  [[nodiscard]] BASALT_INLINE int span() const { return slices() << slice_shift; }
  [[nodiscard]] BASALT_INLINE bool crosses_warps() const { return slices() > 1 && span() > warp_size; }
};

template <class T, int Rows>
class SlicedProduct {
 public:
  static constexpr int max_threads = 256;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant,
                                  Index threads_to_fill = Slicing::whole_device) {
    const Slicing slicing(problem, variant, sizeof(T), threads_to_fill);
    const int scratch_bytes = slicing.crosses_warps() ? variant.threads * int{sizeof(Sums)} : 0;
    return jobs(problem).grid(slicing.jobs(), variant.threads, scratch_bytes);
  }

  SlicedProduct(const BlasCall& call, const Variant& variant, Index threads_to_fill = Slicing::whole_device)
      : call_(call), jobs_(jobs(call.problem)), slicing_(call.problem, variant, sizeof(T), threads_to_fill) {}

  BASALT_DEVICE void operator()() const { jobs_.for_each_block(slicing_.jobs(), *this); }

  BASALT_DEVICE void run_block(int block) const {
    // Spare threads repeat the last job, to keep the barriers whole.
    const int number = block * slicing_.jobs() + slicing_.job();
    const Job job = jobs_[std::min(number, jobs_.count() - 1)];
    const Product<T, Family::Vector> product(call_, job.member);
    const Lines rows{job.down, jobs_.down(), product.m()};
    const bool stores = number < jobs_.count() && slicing_.slice() == 0;
    const Results<T, Rows, 1> out(product, {rows.first, rows.spacing, stores ? rows.end : 0},
                                  [](int) { return 0; });
    const Sums sums = total(sum_slice(product, rows));
    out.store([&](int r, int /*c*/) { return sums[r]; });
  }

 private:
  using Sums = std::array<T, Rows>;

  static constexpr int at_once = (sizeof(T) == 16 ? 4 : 8) / Rows;

  static Jobs jobs(const Problem& problem) { return {ceil_div(problem.m, Rows), 1, problem.count}; }

  [[nodiscard]] BASALT_DEVICE Sums sum_slice(const Product<T, Family::Vector>& product,
                                             const Lines& rows) const {
    Sums sums{};
    const Lines terms{slicing_.slice(), slicing_.slices(), product.terms()};
    auto a = panel_of_a<Rows, at_once>(product, rows, terms);
    auto x = panel_of_b<1, at_once>(product, {0, 0, 1}, terms);
    BASALT_NO_UNROLL
    while (a.has_more()) {
      a.load_next();
      x.load_next();
      BASALT_UNROLL
      for (int t = 0; t < at_once; ++t) {
        BASALT_UNROLL
        for (int r = 0; r < Rows; ++r) sums[r] = plus_product(sums[r], a(r, t), x(0, t));
      }
    }
    return sums;
  }

  /// Right in the thread of slice 0.
  [[nodiscard]] BASALT_DEVICE Sums total(Sums sums) const {
    const auto add = [&](const Sums& more) {
      BASALT_UNROLL
      for (int r = 0; r < Rows; ++r) sums[r] = sums[r] + more[r];
    };
    BASALT_NO_UNROLL
    for (int distance = slicing_.step(); distance < std::min(slicing_.span(), +warp_size); distance *= 2)
      add(Warp::shuffle(sums, Warp::rank() ^ distance));
    if (!slicing_.crosses_warps()) return sums;

    Sums* of_thread = scratch_at<Sums>(0) + Thread::rank();
    if (Warp::rank() < slicing_.step()) *of_thread = sums;
    Block::sync();
    if (slicing_.slice() == 0) {
      const int step = std::max(slicing_.step(), +warp_size);
      BASALT_UNROLL_TWICE
      for (int distance = step; distance < slicing_.span(); distance += step) add(of_thread[distance]);
    }
    if constexpr (!starts_every_block) Block::sync();
    return sums;
  }

  BlasCall call_;
  Jobs jobs_;
  Slicing slicing_;
};

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
