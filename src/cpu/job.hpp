// How kernels, which are built once an instruction set, describe their work to the code that runs it.
#pragma once

#include <basalt/types.hpp>

#include <cstddef>

namespace basalt::cpu {

/// A kernel's work on a call, as tasks that may run in any order, on any thread.
template <class Call>
struct Job {
  /// Runs tasks `first` to `end`. `block` is the variant's. `scratch` is aligned to a cache line and holds
  /// junk.
  void (*run)(const Call& call, int block, Index first, Index end, std::byte* scratch) noexcept = nullptr;
  Index tasks = 0;
  /// For each thread.
  std::size_t scratch_bytes = 0;
};

}  // namespace basalt::cpu
