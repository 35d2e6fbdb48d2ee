# A user's project in one LANGUAGE, which takes Basalt from a prefix or from the git repository BASALT_REPOSITORY.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES ${LANGUAGE})

if(BASALT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(basalt GIT_REPOSITORY ${BASALT_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(basalt)
else()
  find_package(basalt 0.1 REQUIRED)
endif()

if(LANGUAGE STREQUAL "Fortran")
  set(LIBRARY fortran)
endif()
set(LIBRARY basalt CACHE STRING "The target to link")

add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE basalt::${LIBRARY})
