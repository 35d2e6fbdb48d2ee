# There is no ompBLAS.cpp here, so the build fails unless the switch takes it out.
add_library(platform_omptarget_LA ompBLAS.cpp)

include(UseBasalt.cmake)
