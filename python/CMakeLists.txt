# Builds the package into python/basalt of the build folder. pyproject.toml makes wheels of the component "python".
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/basalt)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/basalt basalt/*.py basalt/*.pyi basalt/py.typed)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/basalt/${source} ${package}/${source} SYMBOLIC)
endforeach()

add_custom_target(basalt-python)
set_property(TARGET basalt-python PROPERTY INTERPRETER ${Python_EXECUTABLE})
# The other arguments are sources.
function(basalt_add_python_module name library)
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN basalt ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} basalt_warnings)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)
  add_dependencies(basalt-python ${name})
  install(TARGETS ${name} DESTINATION basalt COMPONENT python EXCLUDE_FROM_ALL)
endfunction()

basalt_add_python_module(_core basalt::basalt
  src/array.cpp src/batched_engine.cpp src/call.cpp src/cpu_passes.cpp src/inverses.cpp src/module.cpp
  src/orthogonal.cpp src/outcomes.cpp src/place.cpp src/systems.cpp)
target_link_libraries(_core PRIVATE fmt::fmt OpenMP::OpenMP_CXX)
target_compile_definitions(_core PRIVATE BASALT_VERSION="${PROJECT_VERSION}")
# Only the passes have loops that gain from more.
target_compile_options(_core PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
set_source_files_properties(src/cpu_passes.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
basalt_precompile_headers(_core fmt/format.h nanobind/nanobind.h nanobind/ndarray.h)
if(BASALT_HAS_CUDA)
  target_sources(_core PRIVATE src/cuda_passes.cu)
  target_compile_options(_core PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  target_link_libraries(_core PRIVATE CUDA::cudart_static)
else()
  target_sources(_core PRIVATE src/without_cuda.cpp)
endif()

set(libraries basalt)
if(BASALT_HAS_TILE)
  basalt_add_python_module(_tile basalt::tile src/tile_module.cpp)
  list(APPEND libraries basalt_tile basalt-start-starpu)
endif()

if(SKBUILD)
  # A wheel cannot hold links, so each library is one file that has its soname.
  set_property(TARGET ${libraries} PROPERTY VERSION)
  install(TARGETS ${libraries} LIBRARY DESTINATION basalt COMPONENT python NAMELINK_SKIP
                               RUNTIME DESTINATION basalt COMPONENT python)
  # Python may already have loaded a C++ library that is older than GCC 16's.
  foreach(target IN ITEMS basalt basalt_tile _core _tile)
    if(TARGET ${target})
      target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
    endif()
  endforeach()
endif()

if(BASALT_TESTS)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT_MODIFICATION
    "${starpu_environment};PYTHONPATH=set:${CMAKE_CURRENT_BINARY_DIR};OPENBLAS_NUM_THREADS=set:1")
endif()
