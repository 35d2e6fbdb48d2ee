# Has the shape of QMCPACK's build, after the switch that docs/ompblas.md describes.
cmake_minimum_required(VERSION 3.21)
project(caller LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

add_subdirectory(OMPTarget)
add_executable(caller main.cc)
target_link_libraries(caller PRIVATE platform_omptarget_LA)
