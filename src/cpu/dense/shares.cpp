#include "cpu/dense/shares.hpp"

#include <omp.h>

#include <algorithm>
#include <memory>

#include "core/backend.hpp"
#include "core/first_exception.hpp"
#include "cpu/simd/prefetch.hpp"
#include "cpu/simd/sizes.hpp"

namespace basalt::cpu {
namespace {

constexpr std::size_t cached_bytes = std::size_t{256} << 10;
/// The most lanes that a pack has.
constexpr Index whole_packs = 16;

}  // namespace

void share_out(const Demand& demand, const ShareWork& work, Backend& together, Backend& alone, int threads) {
  const auto fitting = static_cast<Index>(cached_bytes / (demand.operand_bytes + demand.workspace_bytes));
  const Index least = std::min(demand.neighbours, (demand.count + threads - 1) / threads);
  const Index at_once = std::clamp<Index>(
      fitting < whole_packs ? fitting : fitting / whole_packs * whole_packs, least, demand.count);
  const Index shares = (demand.count + at_once - 1) / at_once;
  const bool is_shared = threads > 1 && shares > 1 && (fitting > 0 || 2 * shares > threads);
  const auto workers = static_cast<int>(is_shared ? std::min<Index>(threads, shares) : 1);
  const std::size_t each = round_up(static_cast<std::size_t>(at_once) * demand.workspace_bytes, cache_line);

  const auto release = [&](void* memory) { together.release(memory); };
  const std::unique_ptr<void, decltype(release)> memory(
      each == 0 ? nullptr : together.allocate(each * workers), release);
  if (each > 0 && !memory) refuse_workspace(each * workers);
  const auto run = [&](Backend& backend, int worker, int among) {
    for (Index share = shares * worker / among; share < shares * (worker + 1) / among; ++share) {
      const Index first = share * at_once;
      work({&backend, first, std::min(at_once, demand.count - first),
            static_cast<std::byte*>(memory.get()) + each * worker});
    }
  };
  if (!is_shared) {
    run(together, 0, 1);
    return;
  }
  FirstException exception;
#pragma omp parallel num_threads(threads)
  {
    const int among = std::min(omp_get_num_threads(), workers);
    if (omp_get_thread_num() < among) exception.catch_from([&] { run(alone, omp_get_thread_num(), among); });
  }
  exception.rethrow();
}

}  // namespace basalt::cpu
