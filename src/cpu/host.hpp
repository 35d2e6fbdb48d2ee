// What the operating system knows about this machine.
#pragma once

#include <cstddef>
#include <string>

namespace basalt::cpu {

const std::string& processor_name();
std::size_t memory_bytes();

/// Whether the CPU can load from `address`. It cannot from a GPU's memory, which is mapped without access.
bool is_readable(const void* address);

}  // namespace basalt::cpu
