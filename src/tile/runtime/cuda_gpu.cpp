#include <cuda_runtime_api.h>

#include "gpu/cuda/on_device.hpp"
#include "tile/runtime/gpu.hpp"

namespace basalt::tile::gpu {

int count() {
  int found = 0;
  return cudaGetDeviceCount(&found) == cudaSuccess ? found : 0;
}

std::optional<int> holder_of(const void* address) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) return std::nullopt;
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
    return std::nullopt;
  return attributes.device;
}

double speed_of(int device) {
  constexpr double single_precision_a_processor = 4e11;
  const int ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
  // Where double precision is quick, the matrix unit makes it as quick as single.
  return attribute(cudaDevAttrMultiProcessorCount, device) * single_precision_a_processor /
         (ratio > 2 ? ratio : 1);
}

std::size_t memory_of(int device) {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, device), "query the device");
  return properties.totalGlobalMem;
}

void finish(void* stream, int device) {
  const OnDevice scope(device);
  check_cuda(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "wait for the caller's stream");
}

Fence fence_after(void* stream, int device) {
  const OnDevice scope(device);
  if (cudaStreamQuery(static_cast<cudaStream_t>(stream)) == cudaSuccess) return {};
  cudaEvent_t created = nullptr;
  check_cuda(cudaEventCreateWithFlags(&created, cudaEventDisableTiming), "create an event");
  const std::shared_ptr<CUevent_st> event(created, cudaEventDestroy);
  check_cuda(cudaEventRecord(created, static_cast<cudaStream_t>(stream)), "record an event");
  return [event](void* waiting) {
    check_cuda(cudaStreamWaitEvent(static_cast<cudaStream_t>(waiting), event.get()), "wait for an event");
  };
}

std::shared_ptr<void> keep_current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "find the current device");
  return {nullptr, [device](void*) { cudaSetDevice(device); }};
}

std::shared_ptr<void> make_urgent_stream() {
  int highest = 0;
  check_cuda(cudaDeviceGetStreamPriorityRange(nullptr, &highest), "query the device");
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest), "create a stream");
  return {stream, cudaStreamDestroy};
}

}  // namespace basalt::tile::gpu
