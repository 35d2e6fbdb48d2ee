# A user's project in one LANGUAGE, which takes Basalt from a prefix or from the source tree BASALT_TREE.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES ${LANGUAGE})

if(BASALT_TREE)
  add_subdirectory(${BASALT_TREE} basalt)
else()
  find_package(basalt 0.1 REQUIRED)
endif()

add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE basalt::basalt)
