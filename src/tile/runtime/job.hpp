// A submitted task, as StarPU carries it.
#pragma once

#include <basalt/tile/task.hpp>

#include <exception>

#include "tile/runtime/starpu_worker.hpp"
#include "tile/runtime/storage.hpp"

namespace basalt::tile {

/// Which workers may run a task.
struct Placement {
  bool on_cpu = false;
  bool on_gpu = false;
  /// The one GPU, where the operands live on it or were dealt to it.
  std::optional<int> device{};
  bool is_critical = false;

  [[nodiscard]] bool admits(const StarpuWorker& worker) const {
    if (!worker.is_usable()) return false;
    if (worker.kind() == DeviceKind::Cpu) return on_cpu;
    return on_gpu && device.value_or(worker.device()) == worker.device() &&
           worker.lane() != (is_critical ? Lane::Bulk : Lane::Critical);
  }
};

struct Job {
  /// What an operand has of one tile.
  struct Part {
    Window window;
    /// Among the task's distinct tiles.
    std::size_t buffer;
    /// From the tile's corner, as stored.
    Index down;
    Index across;
  };

  struct Argument {
    std::vector<Part> parts;
    bool is_written;
  };

  std::string name;
  std::function<void(Worker&, detail::Arrived)> body;
  std::function<void()> on_completion;
  std::vector<Argument> arguments{};
  Placement placement{};
  bool has_own_worker = false;
  double cpu_seconds = 0;
  double gpu_seconds = 0;
  /// Operations on real numbers.
  double flops = 0;
  std::exception_ptr thrown{};
};

}  // namespace basalt::tile
