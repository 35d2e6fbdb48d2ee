#include "ompblas/lane.hpp"

#include <strings.h>

#include <cstdlib>
#include <map>

#include "core/backend.hpp"
#include "core/misuse.hpp"
#include "core/per_thread.hpp"

namespace basalt::ompblas {
namespace {

struct Lanes {
  Queue host_queue = Queue::cpu();
  Lane host{host_queue};
  std::map<int, std::unique_ptr<Lane>> by_device;
};

/// LLVM's runtime still counts its devices then.
bool offload_is_disabled() {
  static const char* const policy = std::getenv("OMP_TARGET_OFFLOAD");
  static const bool disabled = policy != nullptr && strcasecmp(policy, "disabled") == 0;
  return disabled;
}

bool works_on_host(const Caller& caller, const void* output) {
  const int device = caller.default_device;
  // OpenMP numbers the host after the devices, and since version 5.2 also -1.
  if (caller.device_count == 0 || device == caller.device_count || device == -1) return true;
  if (caller.allocate == nullptr || offload_is_disabled()) return true;
  // GCC's runtime counts the GPUs even in a program without offload. Only the memory tells the two apart.
  return !caller.has_libomptarget &&
         (output == nullptr || per_thread<Lanes>().host_queue.backend().reaches(output));
}

/// OpenMP does not say what kind of device a number means, but a byte allocated there does.
std::unique_ptr<Lane> open_lane(const Caller& caller) {
  const int device = caller.default_device;
  if (device < 0 || device > caller.device_count) {
    refuse("ompBLAS", "the default device", device, fmt::format("be from 0 to {}", caller.device_count));
  }
  const auto release = [&](void* memory) { caller.release(memory, device); };
  const std::unique_ptr<void, decltype(release)> byte(caller.allocate(1, device), release);
  if (!byte)
    throw Error(Error::Kind::OutOfMemory, fmt::format("ompBLAS: device {} has no memory to give", device));
  if (std::unique_ptr<Lane> lane = cuda_lane_to(caller, byte.get())) return lane;
  if (!caller.has_libomptarget) {
    throw Error(
        Error::Kind::Unavailable,
        fmt::format("ompBLAS: Basalt has no CUDA kernels for device {}, and its offload kernels serve only "
                    "programs that use LLVM's OpenMP runtime",
                    device));
  }
  return std::make_unique<Lane>(Queue::openmp(device));
}

}  // namespace

Lane& lane_for(const Caller& caller, const void* output) {
  Lanes& lanes = per_thread<Lanes>();
  if (works_on_host(caller, output)) return lanes.host;
  std::unique_ptr<Lane>& lane = lanes.by_device[caller.default_device];
  if (!lane) lane = open_lane(caller);
  return *lane;
}

}  // namespace basalt::ompblas
