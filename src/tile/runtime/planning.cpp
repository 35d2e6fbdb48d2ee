#include "tile/runtime/planning.hpp"

#include <basalt/error.hpp>

#include <fmt/core.h>

namespace basalt::tile {
namespace {

/// In double precision.
struct Rates {
  double flops;
  double bytes;
  double latency;
};

constexpr Rates of_core{.flops = 4e10, .bytes = 8e9, .latency = 3e-6};

double seconds_on(DeviceKind kind, const Rates& rates, const detail::Submission& submission) {
  std::vector<Shape> shapes;
  double bytes = 0;
  double weight = 0;
  for (const detail::Operand& operand : submission.operands) {
    const Matrix<>& matrix = operand.matrix;
    const auto each = static_cast<double>(bytes_of(matrix.element()));
    shapes.push_back({matrix.rows(), matrix.columns()});
    bytes += static_cast<double>(matrix.rows() * matrix.columns()) * each;
    weight = std::max(weight, each / sizeof(double) * (has_imaginary_parts(matrix.element()) ? 2 : 1));
  }
  if (submission.seconds != nullptr) return std::max(0.0, submission.seconds(shapes, kind));
  const double flops = submission.flops == nullptr ? 0 : weight * submission.flops(shapes);
  return rates.latency + std::max(bytes / rates.bytes, flops / rates.flops);
}

}  // namespace

void plan(Job& job, const detail::Submission& submission, const Machine& machine, double gpu_speed,
          std::size_t tile_bytes) {
  Placement& placement = job.placement;
  job.cpu_seconds = seconds_on(DeviceKind::Cpu, of_core, submission);
  placement.on_cpu = submission.has_cpu_body;
  placement.on_gpu = submission.has_cuda_body && machine.gpus > 0 && tile_bytes <= machine.gpu_task_bytes;
  if (!placement.on_cpu && !placement.on_gpu) {
    throw Error(
        Error::Kind::Unavailable,
        fmt::format("{}: the task has only a CUDA body, but {}", job.name,
                    machine.gpus == 0 ? "the runtime has no GPU" : "its tiles are too large for the GPU"));
  }
  if (!placement.on_gpu) return;
  job.gpu_seconds =
      seconds_on(DeviceKind::Cuda, {.flops = gpu_speed, .bytes = 2e12, .latency = 1e-5}, submission);
  for (const detail::Operand& operand : submission.operands) {
    const std::optional<int> home = operand.matrix.storage()->gpu();
    if (home && (!placement.device || operand.access != Access::Read)) placement.device = home;
  }
  // Beside fast GPUs the cores add little, and a long task on one would hold up all that depends on it.
  constexpr double long_seconds = 2e-4;
  const bool cores_count = machine.cpu_workers * of_core.flops > 0.1 * machine.gpus * gpu_speed;
  if (placement.device || (job.cpu_seconds > long_seconds && !cores_count)) placement.on_cpu = false;
}

}  // namespace basalt::tile
