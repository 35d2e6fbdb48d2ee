# The libraries' dependencies are private, but for the MPI::MPI_CXX of basalt::tile_mpi, which its users find.
include("${CMAKE_CURRENT_LIST_DIR}/basalt-targets.cmake")

include("${CMAKE_CURRENT_LIST_DIR}/basalt-fortran.cmake")
block()
  get_target_property(headers basalt::basalt INTERFACE_INCLUDE_DIRECTORIES)
  list(GET headers 0 headers)
  basalt_add_fortran_module("${headers}/basalt/basalt.f90")
endblock()
