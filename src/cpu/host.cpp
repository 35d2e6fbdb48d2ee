#include "cpu/host.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>

#include "core/undying.hpp"

namespace basalt::cpu {
namespace {

constexpr std::uintptr_t page_bytes = 4096;

std::string read_processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

/// Linux copies the signal set in before it looks at `how`, so this call changes nothing and fails with
/// either EFAULT or EINVAL.
bool kernel_can_read(std::uintptr_t address) {
  constexpr int invalid_how = -1;
  constexpr std::uintptr_t set_bytes = 8;
  const int callers_errno = errno;
  syscall(SYS_rt_sigprocmask, invalid_how, address / set_bytes * set_bytes, nullptr, set_bytes);
  const bool readable = errno != EFAULT;
  errno = callers_errno;
  return readable;
}

}  // namespace

const std::string& processor_name() {
  return undying([] { return read_processor_name(); });
}

std::size_t memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

bool is_readable(const void* address) {
  // A system call an argument would take longer than a tiny solve, so the latest answers are kept.
  struct Accepted {
    std::array<std::uintptr_t, 8> addresses;
    std::size_t oldest;
  };
  thread_local Accepted accepted{};

  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  if (wanted < page_bytes) return false;
  // A new mapping may have replaced an accepted one. It begins at a page, so there only the same address
  // counts.
  const std::uintptr_t near = wanted % page_bytes == 0 ? 1 : page_bytes;
  if (std::ranges::any_of(accepted.addresses, [&](std::uintptr_t known) { return (known ^ wanted) < near; }))
    return true;
  if (!kernel_can_read(wanted)) return false;
  accepted.addresses[accepted.oldest++ % accepted.addresses.size()] = wanted;
  return true;
}

}  // namespace basalt::cpu
