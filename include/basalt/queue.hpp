#pragma once

#include <basalt/export.h>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace basalt {

class Backend;
struct Variant;

enum class DeviceKind : char { Cpu, Cuda, OpenMp, Hip };

struct Device {
  DeviceKind kind = DeviceKind::Cpu;
  int index = 0;
  std::string name;
  /// The instruction set in use, such as "avx512", "sm_90" or "gfx90a".
  std::string architecture;
  /// CPU threads, or a GPU's multiprocessors.
  int processors = 0;
  std::size_t memory_bytes = 0;
};

/// What this build can run on here: the CPU, then each usable CUDA and HIP GPU, then each OpenMP device.
BASALT_API std::vector<Device> devices();

/// Where routines run. Copies refer to the same queue. Use a queue from one thread at a time.
class BASALT_API Queue {
 public:
  static constexpr int current_device = -1;

  /// Calls return when done. `threads` = 0 takes as many as OpenMP offers.
  static Queue cpu(int threads = 0);
  /// Calls enqueue on `stream`, a cudaStream_t of `device` that the caller keeps alive.
  static Queue cuda(void* stream = nullptr, int device = current_device);
  /// The same for a hipStream_t.
  static Queue hip(void* stream = nullptr, int device = current_device);
  /// Calls run as target regions on an OpenMP device, by default the default one, and return when done.
  static Queue openmp(int device = current_device);

  explicit Queue(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  [[nodiscard]] Device device() const;
  /// `device().processors`, at almost no cost. A CPU queue has one thread in a forked child.
  [[nodiscard]] int processors() const;
  /// Waits for all work on the queue.
  void sync() const;

  /// The same queue, but its calls run `variant` instead of the tuning table's choice.
  [[nodiscard]] Queue forcing(const Variant& variant) const;
  /// The variant that this queue forces, or null.
  [[nodiscard]] const Variant* forced() const { return forced_.get(); }

  [[nodiscard]] Backend& backend() const { return *backend_; }

 private:
  std::shared_ptr<Backend> backend_;
  std::shared_ptr<const Variant> forced_;
};

}  // namespace basalt
