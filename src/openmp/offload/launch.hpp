// The library's one target region. A kernel is a trivially copyable object with
//
//   Scratch                      what its team shares
//   operator()(scratch, job)     a team's work, which each of its threads calls
#pragma once

#include <basalt/error.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <string>
#include <tuple>

#include "openmp/offload/team.hpp"

// Puts the scratch in a GPU's shared memory. The host's runtime has no such memory, and would print a
// warning.
#ifdef BASALT_OFFLOAD_TO_GPUS
#define BASALT_IN_TEAM_MEMORY(name) uses_allocators(omp_pteam_mem_alloc) allocate(omp_pteam_mem_alloc : name)
#else
#define BASALT_IN_TEAM_MEMORY(name)
#endif

namespace basalt::openmp {

struct NoScratch {};

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

namespace detail {

template <class Kernel>
struct Launch {
  Kernel kernel;
  Index first_job;
  Index end_job;
};

/// Scalars travel with the launch, where an object costs an allocation and a transfer. But on a GPU, LLVM's
/// runtime aborts a parallel region that has too many arguments.
template <class Part>
auto arguments_for(const Part& part) {
  constexpr std::size_t most_words = 56;
  if constexpr (sizeof part / 8 <= most_words) {
    return std::bit_cast<std::array<std::uint64_t, sizeof part / 8>>(part);
  } else {
    return std::array{part};
  }
}

template <class Kernel, class... Word>
bool runs_on_device(int device, int teams, int threads, Word... words) {
  bool on_host = false;
  const auto flag = std::bit_cast<std::uintptr_t>(&on_host);
  typename Kernel::Scratch scratch;
#pragma omp target teams device(device) num_teams(teams) \
    thread_limit(on_gpus ? full_team : threads) private(scratch) BASALT_IN_TEAM_MEMORY(scratch)
#pragma omp parallel num_threads(threads)
  {
    if (omp_is_initial_device() == 0) {
      const auto launch = std::bit_cast<Launch<Kernel>>(std::array{words...});
      for (Index job = launch.first_job + omp_get_team_num(); job < launch.end_job;
           job += omp_get_num_teams()) {
        launch.kernel(scratch, job);
        // On a GPU each job has its own team. A loop would cost the kernels half of their registers.
        if (on_gpus) break;
      }
    } else if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
      *std::bit_cast<bool*>(flag) = true;
    }
  }
  return !on_host;
}

}  // namespace detail

/// The most teams of one region on a GPU. Opening a device lowers this to what its runtime grants.
inline std::atomic<Index> most_teams = Index{1} << 20;

/// Runs jobs 0 to `jobs` on teams of `threads`, and waits for them.
template <class Kernel>
void launch(int device, const Kernel& kernel, Index jobs, int threads = full_team) {
  using Launch = detail::Launch<Kernel>;
  const Index at_once = on_gpus ? most_teams.load() : jobs;
  Index teams = at_once;
  if constexpr (!on_gpus) {
    static const int cores = omp_get_num_procs();
    threads = std::min(threads == full_team ? 2 : 1, cores);
    teams = cores / threads;
  }
  for (Index first = 0; first < jobs; first += at_once) {
    const Launch part{kernel, first, std::min(first + at_once, jobs)};
    const auto run = [&](auto... words) {
      return detail::runs_on_device<Kernel>(device, static_cast<int>(std::min(jobs - first, teams)), threads,
                                            words...);
    };
    if (!std::apply(run, detail::arguments_for(part))) {
      throw Error(Error::Kind::Unavailable,
                  "OpenMP ran a region for device " + std::to_string(device) +
                      " on the host: offload is disabled, or the device cannot load the kernels");
    }
  }
}

}  // namespace basalt::openmp
