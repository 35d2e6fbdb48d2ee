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

double estimate(const Rates& rates, Shapes shapes, Element element, double flops) {
  double bytes = 0;
  for (const Shape& shape : shapes)
    bytes += static_cast<double>(shape.rows) * static_cast<double>(shape.columns) *
             static_cast<double>(bytes_of(element));
  const bool is_single = element == Element::S || element == Element::C;
  return rates.latency + std::max(bytes / rates.bytes, flops / (is_single ? 2 : 1) / rates.flops);
}

/// Never 0, which StarPU takes for unknown.
double seconds_on(DeviceKind kind, const Rates& rates, const detail::Submission& submission, const Load& load,
                  const Model* model) {
  const auto guess = [&](Shapes shapes, double flops) {
    return std::max(1e-9, submission.seconds != nullptr ? submission.seconds(shapes, kind)
                                                        : estimate(rates, shapes, load.element, flops));
  };
  const double guessed = guess(load.shapes, load.flops);
  if (model == nullptr) return guessed;
  std::vector<double> scaled;
  for (const Model::Sample* sample : model->nearest({submission.name, load.element, kind}, load.shapes))
    scaled.push_back(sample->seconds * guessed / guess(sample->shapes, sample->flops));
  // The median, since the largest shapes come from an algorithm's first step, which is often an outlier.
  std::ranges::sort(scaled);
  return scaled.empty() ? guessed : std::max(1e-9, scaled[(scaled.size() - 1) / 2]);
}

}  // namespace

Load load_of(const detail::Submission& submission) {
  Load load;
  for (const detail::Operand& operand : submission.operands) {
    const Matrix<>& matrix = operand.matrix;
    load.shapes.push_back({matrix.rows(), matrix.columns()});
    if (load.element == Element::Int32) load.element = matrix.element();
  }
  if (submission.flops != nullptr)
    load.flops = submission.flops(load.shapes) * (has_imaginary_parts(load.element) ? 4 : 1);
  return load;
}

void check_fits(std::string_view task, std::size_t bytes, const Machine& machine) {
  if (bytes <= machine.host_task_bytes) return;
  throw Error(Error::Kind::OutOfMemory,
              fmt::format("{}: its tiles take {} bytes, but host_mebibytes leaves each worker only {}", task,
                          bytes, machine.host_task_bytes));
}

void plan(Job& job, const detail::Submission& submission, const Load& load, const Machine& machine,
          double gpu_speed, const Model* model) {
  check_fits(job.name, load.allocated_bytes, machine);
  Placement& placement = job.placement;
  job.flops = load.flops;
  job.cpu_seconds = seconds_on(DeviceKind::Cpu, of_core, submission, load, model);
  placement.on_cpu = submission.has_cpu_body;
  placement.on_gpu =
      submission.has_cuda_body && machine.gpus > 0 && load.travelling_bytes <= machine.gpu_task_bytes;
  if (!placement.on_cpu && !placement.on_gpu) {
    throw Error(
        Error::Kind::Unavailable,
        fmt::format("{}: the task has only a CUDA body, but {}", job.name,
                    machine.gpus == 0 ? "the runtime has no GPU" : "its tiles are too large for the GPU"));
  }
  if (!placement.on_gpu) return;
  job.gpu_seconds = seconds_on(DeviceKind::Cuda, {.flops = gpu_speed, .bytes = 2e12, .latency = 1e-5},
                               submission, load, model);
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
