// OpenMP can neither describe a device nor tell whose memory a pointer is. NVIDIA's driver can, and the
// OpenMP runtime has already loaded it, so asking needs no CUDA toolkit.
#pragma once

#include <basalt/queue.hpp>

#include <optional>

namespace basalt::openmp {

struct NvidiaMemory {
  int gpu;
  /// Managed and pinned memory is not.
  bool is_private;
};

/// Empty unless `address` is in device, managed or pinned memory.
std::optional<NvidiaMemory> nvidia_memory_at(const void* address);

/// Leaves the kind and the index to the caller.
Device describe_nvidia_gpu(int gpu);

/// While one lives, threads wait for the GPU by spinning. LLVM's runtime has them sleep, and waking takes
/// tens of microseconds.
class SpinningWaits {
 public:
  explicit SpinningWaits(int gpu);
  SpinningWaits(const SpinningWaits&) = delete;
  SpinningWaits& operator=(const SpinningWaits&) = delete;
  ~SpinningWaits();

 private:
  int gpu_;
};

}  // namespace basalt::openmp
