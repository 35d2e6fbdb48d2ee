find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# All but the argument parser, so that tests can call it.
add_library(basalt_cli_parts STATIC
  band_lu.cpp dense.cpp describe.cpp line_reader.cpp matrix.cpp matrix_market_header.cpp matrix_market.cpp
  memory.cpp message.cpp method.cpp output_file.cpp report.cpp solve.cpp tune.cpp words.cpp)
target_include_directories(basalt_cli_parts PUBLIC .)
target_link_libraries(basalt_cli_parts PUBLIC basalt::basalt basalt_warnings fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
basalt_precompile_headers(basalt_cli_parts fmt/format.h)
# A parent project's -ffast-math would remove the tests for overflow.
target_compile_options(basalt_cli_parts PUBLIC -fno-fast-math)
if(BASALT_HAS_TILE)
  target_sources(basalt_cli_parts PRIVATE progress.cpp tiles.cpp $<IF:$<BOOL:${BASALT_HAS_MPI}>,mpi_job.cpp,without_mpi.cpp>)
  target_link_libraries(basalt_cli_parts PRIVATE basalt::tile $<TARGET_NAME_IF_EXISTS:basalt::tile_mpi>)
else()
  target_sources(basalt_cli_parts PRIVATE without_tiles.cpp)
endif()

add_executable(basalt-cli main.cpp)
set_target_properties(basalt-cli PROPERTIES OUTPUT_NAME basalt)
target_compile_definitions(basalt-cli PRIVATE BASALT_PROGRAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(basalt-cli PRIVATE basalt_cli_parts CLI11::CLI11)
# `basalt tune` runs it.
add_dependencies(basalt-cli basalt-bench)
# Option parsing gains nothing from optimisation, which is slow to compile.
target_compile_options(basalt-cli PRIVATE -O0)
