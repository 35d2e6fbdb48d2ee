#include "cpu/tridiagonal/variants.hpp"

#include <array>
#include <memory>
#include <new>

#include "core/workspace.hpp"
#include "cpu/workers.hpp"
#include "kernels/tridiagonal_parts.hpp"

namespace basalt::cpu {

std::span<const Variant> tridiagonal_variants() {
  static constexpr std::array all{Variant{.kernel = "ordered"}, Variant{.kernel = "ordered_lanes"},
                                  Variant{.kernel = "parts", .block = 256}};
  return all;
}

void run_tridiagonal(const TridiagonalPlanners& planners, TridiagonalCall call, const Variant& variant,
                     int threads) {
  // Some microseconds of work pay for a parallel region.
  const bool is_worth_threads = system_count(call.problem) * call.problem.n > 4096;
  const auto try_to_run = [&](const TridiagonalJob& job) {
    return run_job(job, call, variant.block, is_worth_threads ? threads : 1);
  };
  const auto run = [&](TridiagonalPlanner plan) {
    const TridiagonalJob job = plan(call, variant.block);
    if (!try_to_run(job)) refuse_workspace(job.scratch_bytes);
  };
  if (variant.kernel == "ordered_lanes" && try_to_run(planners.lanes(call, variant.block))) return;
  if (variant.kernel != "parts") return run(planners.scalar);

  const std::size_t bytes = with_value(call.problem.precision, [&]<class T>() {
    return Segments(call.problem.n, variant.block).bytes<T>(call.problem);
  });
  const std::unique_ptr<std::byte[]> links(new (std::nothrow) std::byte[bytes]);
  if (!links) refuse_workspace(bytes);
  call.workspace = links.get();
  for (const Pass pass : {Pass::Reduce, Pass::Join, Pass::Finish}) {
    call.pass = pass;
    run(planners.parts);
  }
}

}  // namespace basalt::cpu
