// Kernels with a thread for an entry or a column.
#include "gpu/blas/entries.hpp"
#include "gpu/blas/plans.hpp"
#include "kernels/blas_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// For small members: a thread moves the same entry of several that lie far apart.
template <class T, int PerThread>
class MemberCopy {
 public:
  static constexpr int max_threads = 256;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(max_threads, max_threads);
  }

  MemberCopy(const BlasCall& call, const Variant& /*variant*/)
      : from_(call.a), to_(call.c), count_(call.problem.count), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Thread::rank(), max_threads, [&](const Job& job) {
      const Lines members{job.member, static_cast<int>(ceil_div(count_, PerThread)),
                          static_cast<int>(count_)};
      const auto entry = [&](const Operand& operand, int index) -> T& {
        return member_of<T>(operand, members.nearest(index)).stored(job.down, job.across);
      };
      std::array<T, PerThread> entries;
      BASALT_UNROLL
      for (int i = 0; i < PerThread; ++i) entries[i] = members.has(i) ? entry(from_, i) : zero<T>();
      BASALT_UNROLL
      for (int i = 0; i < PerThread; ++i) {
        if (members.has(i)) entry(to_, i) = conjugate_if(from_.conjugate, entries[i]);
      }
    });
  }

 private:
  static Jobs jobs(const Problem& problem) {
    return {problem.m, problem.n, ceil_div(problem.count, PerThread)};
  }

  Operand from_;
  Operand to_;
  Index count_;
  Jobs jobs_;
};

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

std::optional<BlasPlan> plan_entry_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() -> std::optional<BlasPlan> {
    if (is_rank_one(problem.routine)) {
      if (variant.block == 2) return plan_kernel<EntryProduct<T, Family::RankOne, 2>>(problem, variant);
      if (variant.block == 4) return plan_kernel<EntryProduct<T, Family::RankOne, 4>>(problem, variant);
    } else if (is_mirrored(problem.routine)) {
      if (variant.block == 2) return plan_kernel<EntryProduct<T, Family::Mirrored, 2>>(problem, variant);
    } else {
      if (variant.block == 1) return plan_kernel<EntryProduct<T, Family::Plain, 1>>(problem, variant);
      if (variant.block == 2) return plan_kernel<EntryProduct<T, Family::Plain, 2>>(problem, variant);
    }
    return std::nullopt;
  });
}

std::optional<BlasPlan> plan_entry_copy(const Problem& problem, const Variant& variant) {
  const bool is_in_place = problem.routine == Routine::TransposeInPlace;
  return with_value(problem.precision, [&]<class T>() -> std::optional<BlasPlan> {
    if (variant.members == 0) {
      return is_in_place ? plan_kernel<EntryCopy<T, true>>(problem, variant)
                         : plan_kernel<EntryCopy<T, false>>(problem, variant);
    }
    if (is_in_place || problem.count >= Index{1} << 30) return std::nullopt;
    return plan_kernel<MemberCopy<T, 4>>(problem, variant);
  });
}

std::optional<BlasPlan> plan_gathered_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<GatheredProduct<T>>(problem, variant); });
}

std::optional<BlasPlan> plan_column_triangular(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<ColumnTriangular<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
