# Static, so that the test program also runs on a GPU machine that has no Boost.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)

add_library(basalt_emulator STATIC fiber.cpp machine.cpp ${PROJECT_SOURCE_DIR}/src/core/workspace.cpp)
target_include_directories(basalt_emulator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(basalt_emulator PUBLIC basalt::basalt PRIVATE basalt_internal Boost::context fmt::fmt)
# Boost also switches stacks unannounced as a fiber begins and ends, so its own frames must go unwatched.
set_source_files_properties(fiber.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)

get_property(kernel_sources GLOBAL PROPERTY BASALT_GPU_KERNEL_SOURCES)
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX)

# Each width takes minutes to compile with sanitizers.
set(widths 32)
if(NOT is_sanitized)
  list(APPEND widths 64)
endif()
foreach(width IN LISTS widths)
  add_library(basalt_emulated${width} OBJECT backend.cpp ${kernel_sources})
  target_include_directories(basalt_emulated${width} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(basalt_emulated${width} PRIVATE
    BASALT_EMULATED_GPU BASALT_EMULATED_WARP_SIZE=${width} BASALT_TARGET=emulated${width}
    BASALT_GPU_PLATFORM="emulator/platform.hpp")
  target_link_libraries(basalt_emulated${width} PRIVATE basalt_internal fmt::fmt)
  target_compile_options(basalt_emulated${width} PRIVATE -O1)
  basalt_precompile_headers(basalt_emulated${width})
  target_sources(basalt_emulator PRIVATE $<TARGET_OBJECTS:basalt_emulated${width}>)
  if(width EQUAL 64)
    target_compile_definitions(basalt_emulated64 PRIVATE BASALT_MINIMAL_KERNELS)
  endif()
endforeach()
