#include "cpu/tridiagonal/variants.hpp"

#include <array>
#include <memory>
#include <new>

#include "core/workspace.hpp"
#include "cpu/workers.hpp"
#include "kernels/tridiagonal_parts.hpp"

namespace basalt::cpu {
namespace {

/// `link_bytes` is the workspace of one member.
TridiagonalCall some_members(TridiagonalCall call, Index first, Index end, std::size_t link_bytes) {
  call.problem.count = end - first;
  for (Operand* operand : {&call.lower, &call.diagonal, &call.upper, &call.b})
    operand->members = operand->members.from_member(first, bytes_of(call.problem.precision));
  call.info += first;
  call.workspace = static_cast<std::byte*>(call.workspace) + static_cast<std::size_t>(first) * link_bytes;
  return call;
}

}  // namespace

std::span<const Variant> tridiagonal_variants() {
  static constexpr std::array all{Variant{.kernel = "ordered"}, Variant{.kernel = "ordered_lanes"},
                                  Variant{.kernel = "parts", .block = 256}};
  return all;
}

void run_tridiagonal(const TridiagonalPlanners& planners, TridiagonalCall call, const Variant& variant,
                     int threads) {
  // Some microseconds of work pay for a parallel region.
  const bool is_worth_threads = system_count(call.problem) * call.problem.n > 4096;
  const auto run = [&](TridiagonalPlanner plan, const TridiagonalCall& part) {
    const TridiagonalJob job = plan(part, variant.block);
    if (!run_job(job, part, variant.block, is_worth_threads ? threads : 1))
      refuse_workspace(job.scratch_bytes);
  };
  if (variant.kernel == "ordered") return run(planners.scalar, call);
  if (variant.kernel == "ordered_lanes") return run(planners.lanes, call);

  const std::size_t bytes = with_value(call.problem.precision, [&]<class T>() {
    return Segments(call.problem.n, variant.block).bytes<T>(call.problem);
  });
  const std::unique_ptr<std::byte[]> links(new (std::nothrow) std::byte[bytes]);
  if (!links) refuse_workspace(bytes);
  call.workspace = links.get();
  for (const Pass pass : {Pass::Reduce, Pass::Join}) {
    call.pass = pass;
    run(planners.parts, call);
  }
  // An info of n may come from a pivot that underflowed in the parts' order alone, so LAPACK's order decides.
  call.pass = Pass::Finish;
  const Index count = call.problem.count;
  for (Index first = 0, end = 0; first < count; first = end) {
    const bool is_doubtful = call.info[first] == call.problem.n;
    while (end < count && (call.info[end] == call.problem.n) == is_doubtful) ++end;
    run(is_doubtful ? planners.scalar : planners.parts,
        some_members(call, first, end, bytes / static_cast<std::size_t>(count)));
  }
}

}  // namespace basalt::cpu
