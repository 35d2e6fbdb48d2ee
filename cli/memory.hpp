// Refuses work before allocating for it: Linux grants more than it has, then kills the process.
// Sizes are doubles, because products of a header's numbers overflow any integer.
#pragma once

#include <basalt/queue.hpp>

#include <string_view>

namespace basalt::cli {

/// The least of the installed memory, the kernel's estimate of what is free, and a container's limit.
double available_host_bytes();

/// Fails with "`subject` needs ..." unless the host can give `bytes` more.
void require_host_memory(double bytes, std::string_view subject);

/// The same for a GPU.
void require_device_memory(const Device& device, double bytes, std::string_view subject);

inline double gibibytes(double bytes) { return bytes / (1 << 30); }

}  // namespace basalt::cli
