target_sources(basalt PRIVATE boundary.cpp queue.cpp routines.cpp tuning.cpp)
