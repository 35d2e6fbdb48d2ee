target_sources(basalt PRIVATE backend.cpp)
target_link_libraries(basalt PRIVATE OpenMP::OpenMP_CXX)
