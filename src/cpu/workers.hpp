// Shares a job's tasks among OpenMP threads.
#pragma once

#include <omp.h>

#include <algorithm>

#include "cpu/float_environment.hpp"
#include "cpu/job.hpp"
#include "cpu/scratch.hpp"

namespace basalt::cpu {

/// Returns false, with nothing written, if there is no memory for the job's scratch.
template <class Call>
[[nodiscard]] bool run_job(const Job<Call>& job, const Call& call, int block, int threads) {
  const bool alone = threads == 1 || job.tasks == 1 || omp_get_active_level() >= omp_get_max_active_levels();
  const Index most_workers = alone ? 1 : std::min<Index>(threads, job.tasks);
  const std::size_t share =
      (job.scratch_bytes + Scratch::alignment - 1) / Scratch::alignment * Scratch::alignment;
  const Scratch scratch(share * static_cast<std::size_t>(most_workers));
  if (share > 0 && scratch.data() == nullptr) return false;

  const auto work = [&](Index worker, Index first, Index end) {
    const DefaultFloatEnvironment environment;
    job.run(call, block, first, end, scratch.data() + static_cast<std::size_t>(worker) * share);
  };
  if (alone) {
    work(0, 0, job.tasks);
    return true;
  }
  // The team is whole even if some threads get no task, since resizing it can cost more than the job.
#pragma omp parallel num_threads(threads)
  {
    // Consecutive tasks let a worker prefetch its next one.
    const Index workers = std::min<Index>(omp_get_num_threads(), most_workers);
    const auto start_of = [&](Index worker) {
      return job.tasks / workers * worker + std::min(worker, job.tasks % workers);
    };
    const Index worker = omp_get_thread_num();
    if (worker < workers) work(worker, start_of(worker), start_of(worker + 1));
  }
  return true;
}

}  // namespace basalt::cpu
