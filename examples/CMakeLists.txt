add_executable(basalt-first-solve first_solve.cpp)
target_link_libraries(basalt-first-solve PRIVATE basalt::basalt basalt_warnings)

add_executable(basalt-first-solve-c first_solve.c)
target_link_libraries(basalt-first-solve-c PRIVATE basalt::basalt basalt_warnings)

add_executable(basalt-demo demo.cpp)
target_link_libraries(basalt-demo PRIVATE basalt_peer basalt_warnings fmt::fmt)

if(BASALT_HAS_TILE)
  add_executable(basalt-gaussian-process gaussian_process.cpp)
  target_link_libraries(basalt-gaussian-process PRIVATE basalt::tile basalt_warnings fmt::fmt)
endif()

if(TARGET basalt_sundials)
  add_executable(basalt-stiff-cells stiff_cells.cpp)
  target_link_libraries(basalt-stiff-cells PRIVATE basalt_cvode basalt_warnings fmt::fmt)
endif()

add_subdirectory(delayed_update)
