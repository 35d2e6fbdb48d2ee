# Include this at the end of QMCPACK's src/Platforms/OMPTarget/CMakeLists.txt.
find_package(basalt 0.1 REQUIRED)
# The target keeps its name and its settings. A library needs some source, so an empty one replaces ompBLAS.cpp.
file(CONFIGURE OUTPUT ompBLAS_from_basalt.cpp CONTENT "")
get_target_property(basalt_kept_sources platform_omptarget_LA SOURCES)
list(FILTER basalt_kept_sources EXCLUDE REGEX "ompBLAS\\.cpp$")
set_property(TARGET platform_omptarget_LA
  PROPERTY SOURCES ${basalt_kept_sources} ${CMAKE_CURRENT_BINARY_DIR}/ompBLAS_from_basalt.cpp)
target_link_libraries(platform_omptarget_LA PUBLIC basalt::ompblas)
