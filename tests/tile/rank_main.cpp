#include <basalt/tile/mpi.hpp>

#include <cstdlib>

#include "tile/fixture.hpp"

int main(int argc, char** argv) {
  const bool is_too_low = std::getenv("BASALT_TEST_FUNNELED") != nullptr;
  int level = 0;
  MPI_Init_thread(&argc, &argv, is_too_low ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE, &level);
  testing::InitGoogleTest(&argc, argv);
  if (!is_too_low) basalt::test::runtime_options().network = basalt::tile::over(MPI_COMM_WORLD);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
