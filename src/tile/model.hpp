// Recorded times of tasks, and the machine that gave them.
#pragma once

#include <basalt/tile/profile.hpp>

#include <map>
#include <span>
#include <tuple>

namespace basalt::tile {

struct Model {
  struct Sample {
    std::vector<Shape> shapes;
    double flops = 0;
    double seconds = 0;
  };

  using Kernel = std::tuple<std::string, Element, DeviceKind>;

  int cpu_workers = 1;
  int gpus = 0;
  Index gpu_memory = 0;
  /// Bytes a second, each way: between the host and a GPU, and between a GPU and all others.
  double host_link = 0;
  double gpu_link = 0;
  std::map<Kernel, std::vector<Sample>> samples;

  /// Throws an Error that names the file and its fault.
  static Model read(const std::string& path);

  /// The one of this kernel with these shapes, or else up to three whose shapes are most like them.
  [[nodiscard]] std::vector<const Sample*> nearest(const Kernel& kernel, std::span<const Shape> shapes) const;
};

}  // namespace basalt::tile
