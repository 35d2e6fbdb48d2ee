#include <utility>

#include "job.hpp"
#include "message.hpp"

namespace basalt::cli {

Job::Job() { fail("--tiled cannot run as an MPI job: this build has no MPI"); }

// There is no Job to call these for.
Job::~Job() { std::unreachable(); }
std::shared_ptr<tile::Network> Job::network() { std::unreachable(); }
void Job::broadcast(std::span<std::byte> /*bytes*/) { std::unreachable(); }

}  // namespace basalt::cli
