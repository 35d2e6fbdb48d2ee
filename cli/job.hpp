// The MPI job that this process may be a rank of.
#pragma once

#include <basalt/tile/runtime.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

namespace basalt::cli {

/// The launchers of Open MPI, MPICH and Slurm each set one of these. MPI is slow to start without them.
inline bool is_launched_as_rank() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

/// MPI runs while one lives.
class Job {
 public:
  Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] static std::shared_ptr<tile::Network> network();
  /// From rank 0 to all.
  static void broadcast(std::span<std::byte> bytes);

 private:
  int rank_ = 0;
};

}  // namespace basalt::cli
