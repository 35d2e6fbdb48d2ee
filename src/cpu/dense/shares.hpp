#pragma once

#include "core/workspace.hpp"

namespace basalt::cpu {

/// Each thread takes shares that stay in its cache from one part of a routine to the next, and runs them on
/// `alone`. Members that are too few for that go one by one to `together`, which has all the threads.
void share_out(const Demand& demand, const ShareWork& work, Backend& together, Backend& alone, int threads);

}  // namespace basalt::cpu
