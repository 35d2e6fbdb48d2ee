# The shared library's dependencies are all private, so none has to be found here.
include("${CMAKE_CURRENT_LIST_DIR}/basalt-targets.cmake")
