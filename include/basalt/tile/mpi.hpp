// Tiles across the ranks of an MPI communicator. Link basalt::tile_mpi.
#pragma once

#include <basalt/tile/runtime.hpp>

#include <mpi.h>

namespace basalt::tile {

/// For RuntimeOptions::network. MPI must run with MPI_THREAD_MULTIPLE until the Runtime has ended.
BASALT_API std::shared_ptr<Network> over(MPI_Comm communicator);

}  // namespace basalt::tile
