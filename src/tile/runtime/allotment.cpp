#include "tile/runtime/allotment.hpp"

#include <fmt/ranges.h>
#include <sched.h>

#include <cstdlib>
#include <fstream>
#include <set>

namespace basalt::tile {
namespace {

std::vector<int> usable_cpus() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

Sharers sharers_of(const Cluster& cluster, const std::string& hardware) {
  const std::vector<std::string> all = cluster.exchange(Cluster::Purpose::Start, hardware);
  Sharers sharers{0, 0};
  for (const int rank : cluster.neighbours()) {
    if (all[rank] != hardware) continue;
    ++sharers.count;
    if (rank < cluster.network().rank()) ++sharers.place;
  }
  return sharers;
}

}  // namespace

Allotment allot(const Cluster& cluster) {
  const char* const gpus = std::getenv("CUDA_VISIBLE_DEVICES");
  return {sharers_of(cluster, fmt::to_string(fmt::join(usable_cpus(), " "))),
          sharers_of(cluster, gpus == nullptr ? "all" : gpus)};
}

int usable_cores() {
  std::set<std::string> cores;
  for (const int cpu : usable_cpus()) {
    std::string siblings = std::to_string(cpu);
    std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >>
        siblings;
    cores.insert(siblings);
  }
  return static_cast<int>(cores.size());
}

}  // namespace basalt::tile
