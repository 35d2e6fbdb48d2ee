#include "memory.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "message.hpp"

namespace basalt::cli {
namespace {

void require(double bytes, double available, std::string_view subject, std::string_view owner) {
  if (bytes <= available) return;
  fail("{} needs {:.4g} GiB of memory, but {} has {:.4g} GiB available", subject, gibibytes(bytes), owner,
       gibibytes(available));
}

}  // namespace

double available_host_bytes() {
  auto bytes = static_cast<double>(Queue::cpu().device().memory_bytes);
  std::ifstream statistics("/proc/meminfo");
  for (std::string word; statistics >> word;) {
    double kibibytes = 0;
    if (word == "MemAvailable:" && statistics >> kibibytes) bytes = std::min(bytes, 1024 * kibibytes);
  }
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return bytes;
}

void require_host_memory(double bytes, std::string_view subject) {
  require(bytes, available_host_bytes(), subject, "this machine");
}

void require_device_memory(const Device& device, double bytes, std::string_view subject) {
  require(bytes, static_cast<double>(device.memory_bytes), subject, device.name);
}

}  // namespace basalt::cli
