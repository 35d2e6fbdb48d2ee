#pragma once

#include <functional>
#include <thread>

namespace basalt::cli {

/// From a second after the call until the result ends, keeps a line with the `fraction` that is done on
/// standard error, if that is a terminal, or on that of an MPI job.
std::jthread show_progress(std::function<double()> fraction);

}  // namespace basalt::cli
