#include <basalt/tile/mpi.hpp>

#include "job.hpp"

namespace basalt::cli {

Job::Job() {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
}

Job::~Job() { MPI_Finalize(); }

std::shared_ptr<tile::Network> Job::network() { return tile::over(MPI_COMM_WORLD); }

void Job::broadcast(std::span<std::byte> bytes) {
  MPI_Bcast(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, MPI_COMM_WORLD);
}

}  // namespace basalt::cli
