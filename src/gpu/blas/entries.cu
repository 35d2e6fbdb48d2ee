// Kernels with a thread for an entry.
#include "gpu/blas/entries.hpp"
#include "gpu/blas/plans.hpp"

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

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
