find_package(nlohmann_json 3.9 REQUIRED)

# All that does not depend on how StarPU was built.
add_library(basalt_tile_parts OBJECT
  arguments.cpp matrix.cpp model.cpp profile.cpp tile_sizes.cpp tiling.cpp ../cpu/host.cpp ../c_api/tile.cpp
  one_call/call.cpp one_call/routines.cpp
  algorithms/cholesky.cpp algorithms/entrywise.cpp algorithms/lu.cpp algorithms/measures.cpp algorithms/panel_qr.cpp
  algorithms/products.cpp algorithms/qr.cpp algorithms/reflectors.cpp algorithms/triangular.cpp
  kernels/cpu_sweeps.cpp kernels/entries.cpp kernels/inner_tasks.cpp kernels/products.cpp kernels/tasks.cpp
  runtime/across_ranks.cpp runtime/allotment.cpp runtime/bout.cpp runtime/cluster.cpp runtime/distributor.cpp
  runtime/home.cpp runtime/pieces.cpp runtime/planning.cpp runtime/runtime.cpp runtime/scratch.cpp
  runtime/storage_ranks.cpp runtime/whereabouts.cpp)
target_link_libraries(basalt_tile_parts PUBLIC basalt_internal fmt::fmt OpenMP::OpenMP_CXX PRIVATE nlohmann_json::nlohmann_json)
basalt_precompile_headers(basalt_tile_parts fmt/format.h future)
# The time goes into the batched routines, and more optimisation here would only be slow to compile.
target_compile_options(basalt_tile_parts PUBLIC $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CONFIG:Release>,-O1,-O0>>)
set_source_files_properties(kernels/cpu_sweeps.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
set_source_files_properties(model.cpp profile.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0)

# Makes basalt_NAME, with the alias basalt::NAME.
function(basalt_add_tile_library name)
  add_library(basalt_${name} SHARED ${ARGN})
  add_library(basalt::${name} ALIAS basalt_${name})
  set_target_properties(basalt_${name} PROPERTIES
    EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

function(basalt_add_runtime name starpu)
  basalt_add_tile_library(${name} ${ARGN}
    runtime/admission.cpp runtime/engine.cpp runtime/launcher.cpp runtime/lingering.cpp runtime/recorder.cpp
    runtime/scratch_disk.cpp runtime/settings.cpp runtime/starpu_instance.cpp runtime/starpu_worker.cpp
    runtime/storage.cpp runtime/submission.cpp)
  target_link_libraries(basalt_${name} PUBLIC basalt::basalt PRIVATE $<BUILD_INTERFACE:basalt_tile_parts> $<BUILD_INTERFACE:${starpu}>)
  target_compile_definitions(basalt_${name} PRIVATE BASALT_STARPU_STARTER="$<TARGET_FILE_NAME:basalt-start-starpu>")
  basalt_precompile_headers(basalt_${name} fmt/format.h future)
endfunction()

basalt_add_runtime(tile PkgConfig::STARPU runtime/real_platform.cpp)
if(BASALT_HAS_CUDA)
  target_sources(basalt_tile PRIVATE kernels/cuda_sweeps.cu runtime/cuda_gpu.cpp)
  set_source_files_properties(kernels/cuda_sweeps.cu PROPERTIES
    COMPILE_DEFINITIONS "BASALT_TARGET=cuda_target;BASALT_GPU_PLATFORM=\"gpu/cuda/platform.cuh\""
    COMPILE_OPTIONS --expt-relaxed-constexpr)
  target_link_libraries(basalt_tile PRIVATE CUDA::cudart_static)
else()
  target_sources(basalt_tile PRIVATE without_cuda.cpp)
endif()

# The library looks for this program in its own folder.
add_executable(basalt-start-starpu runtime/start_starpu.c)
target_link_libraries(basalt-start-starpu PRIVATE basalt_warnings PkgConfig::STARPU)
set_target_properties(basalt-start-starpu PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} C_EXTENSIONS ON INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(basalt_tile basalt-start-starpu)

if(BASALT_HAS_MPI)
  basalt_add_tile_library(tile_mpi runtime/mpi_network.cpp runtime/mpi_pacer.cpp)
  target_link_libraries(basalt_tile_mpi
    PUBLIC basalt::tile MPI::MPI_CXX
    PRIVATE $<BUILD_INTERFACE:basalt_internal> $<BUILD_INTERFACE:PkgConfig::STARPU_MPI>)
endif()

if(BASALT_HAS_SIMULATION)
  basalt_add_runtime(tile_simulated PkgConfig::STARPU_SIMULATED runtime/simulated_platform.cpp)
  target_link_libraries(basalt_tile_simulated PRIVATE simgrid)
endif()
