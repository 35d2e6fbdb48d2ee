#include "tile/runtime/starpu_worker.hpp"

#include <omp.h>
#include <starpu.h>

#include <utility>

#include "cpu/float_environment.hpp"
#include "tile/runtime/gpu.hpp"

namespace basalt::tile {
namespace {

void* starpus_stream() {
#ifdef STARPU_USE_CUDA
  return starpu_cuda_get_local_stream();
#else
  return nullptr;
#endif
}

}  // namespace

StarpuWorker::StarpuWorker(int number)
    : number_(number),
      kind_(starpu_worker_get_type(number) == STARPU_CUDA_WORKER ? DeviceKind::Cuda : DeviceKind::Cpu),
      is_usable_(kind_ == DeviceKind::Cuda ? gpu::count() > 0
                                           : starpu_worker_get_type(number) == STARPU_CPU_WORKER),
      device_(starpu_worker_get_devid(number)) {
  const auto shares_gpu = [&](int other) {
    return other >= 0 && std::cmp_less(other, starpu_worker_get_count()) &&
           starpu_worker_get_type(other) == STARPU_CUDA_WORKER && starpu_worker_get_devid(other) == device_;
  };
  if (kind_ != DeviceKind::Cuda) return;
  if (shares_gpu(number + 1)) lane_ = Lane::Critical;
  if (shares_gpu(number - 1)) lane_ = Lane::Bulk;
}

void StarpuWorker::prepare() {
  if (!queue_ && kind_ == DeviceKind::Cpu) {
    // For tasks that call a BLAS on OpenMP threads.
    omp_set_num_threads(1);
    queue_ = Queue::cpu(1);
  } else if (!queue_) {
    if (lane_ == Lane::Critical) urgent_stream_ = gpu::make_urgent_stream();
    stream_ = urgent_stream_ ? urgent_stream_.get() : starpus_stream();
    queue_ = Queue::cuda(stream_, device_);
  }
  scratch_.begin_task();
}

void StarpuWorker::run(const std::function<void()>& body) {
  const cpu::DefaultFloatEnvironment environment;
  const auto join_streams = [&] {
    if (!urgent_stream_) return;
    void* const watched = starpus_stream();
    if (const gpu::Fence fence = gpu::fence_after(stream_, device_)) fence(watched);
  };
  prepare();
  try {
    body();
  } catch (...) {
    join_streams();
    throw;
  }
  join_streams();
  if (kind_ == DeviceKind::Cpu) tidy_scratch();
}

void StarpuWorker::tidy_scratch() { scratch_.tidy(Index{kind_ == DeviceKind::Cpu ? 16 : 64} << 20); }

}  // namespace basalt::tile
