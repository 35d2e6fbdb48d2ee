// Large trmm and trsm, cut into halves with products between them.
#include "core/triangle_halves.hpp"
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

constexpr int product_terms = 256;

/// A task of `halves` is so many columns of a member. Wide ones share the packing of A; narrow ones let
/// threads share a few members.
Index task_columns(const Problem& problem) {
  const Index most = problem.count >= 8 ? 512 : 128;
  return round_up(divide_up(problem.n, divide_up(problem.n, most)), 16);
}

/// Calls `function(part, job)` for the parts of `columns` columns of one member.
template <class Function>
void for_each_half(BlasCall call, Index columns, int leaf_rows, const Function& function) {
  call.problem.n = columns;
  call.problem.count = 1;
  TriangleHalves(call, leaf_rows, [&](const BlasCall& part) {
    function(part, (part.problem.routine == Routine::Gemm ? plan_packed : plan_triangular)(part.problem,
                                                                                           product_terms));
  }).run();
}

template <class T>
void run_halves(const BlasCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  const Index width = task_columns(call.problem);
  const Index tasks = divide_up(call.problem.n, width);
  for (Index task = first; task < end; ++task) {
    const Index member = task / tasks;
    const Index left = task % tasks * width;
    const Index columns = std::min(width, call.problem.n - left);
    BlasCall own = call;
    own.a.members = call.a.members.from_member(member, sizeof(T));
    own.c.members =
        call.c.members.from_member(member, sizeof(T)).shifted(left * call.c.column_step, sizeof(T));
    const T alpha = scalar_of<T>(call.alpha, member);
    if (is_zero(alpha)) {
      update_block<T>(call.problem, {own.c, 0}, {0, call.problem.m, 0, columns}, nullptr, 0, zero<T>());
      continue;
    }
    if constexpr (is_complex<T>) {
      own.alpha = Scalars(Coefficient<std::complex<RealOf<T>>>(std::complex(alpha.re, alpha.im)));
    } else {
      own.alpha = Scalars(Coefficient<T>(alpha));
    }
    for_each_half(own, columns, block, [&](const BlasCall& part, const cpu::BlasJob& job) {
      job.run(part, product_terms, 0, job.tasks, scratch);
    });
  }
}

}  // namespace

cpu::BlasJob plan_halves(const Problem& problem, int block) {
  const Index width = std::min(task_columns(problem), problem.n);
  const Index tasks = divide_up(problem.n, width);
  std::size_t scratch_bytes = 0;
  for (const Index columns : {width, problem.n - (tasks - 1) * width}) {
    for_each_half({problem}, columns, block, [&](const BlasCall& /*part*/, const cpu::BlasJob& job) {
      scratch_bytes = std::max(scratch_bytes, job.scratch_bytes);
    });
  }
  return with_value(problem.precision, [&]<class T>() {
    return cpu::BlasJob{run_halves<T>, problem.count * tasks, scratch_bytes};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
