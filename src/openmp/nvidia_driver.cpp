#include "openmp/nvidia_driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <map>
#include <mutex>

namespace basalt::openmp {
namespace {

// From the driver API's CUpointer_attribute and CUdevice_attribute.
constexpr int memory_type = 2;
constexpr int is_managed = 8;
constexpr int device_ordinal = 9;
constexpr int multiprocessor_count = 16;
constexpr int compute_capability_major = 75;
constexpr int compute_capability_minor = 76;

/// Null unless the driver is loaded.
template <class... Parameters>
auto driver_function(const char* name) {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return reinterpret_cast<int (*)(Parameters...)>(driver == nullptr ? nullptr : dlsym(driver, name));
}

int attribute(int which, int device) {
  int value = 0;
  driver_function<int*, int, int>("cuDeviceGetAttribute")(&value, which, device);
  return value;
}

// From CUctx_flags.
constexpr unsigned spin = 1;
constexpr unsigned scheduling_mask = 7;
/// Reported, but not among those that can be set.
constexpr unsigned map_host = 8;

/// The SpinningWaits of a GPU, and how its context waited before the first.
struct Spinners {
  int count = 0;
  std::optional<unsigned> former{};
};

std::mutex spinning_mutex;

Spinners& spinners_of(int gpu) {
  // Calls may come while the program exits.
  static auto* const all = new std::map<int, Spinners>;
  return (*all)[gpu];
}

/// Returns how it waited before. With `expected`, a context that waits in another way is left as it is.
std::optional<unsigned> set_scheduling(int gpu, unsigned wanted, std::optional<unsigned> expected = {}) {
  static const auto get_state = driver_function<int, unsigned*, int*>("cuDevicePrimaryCtxGetState");
  static const auto set_flags = driver_function<int, unsigned>("cuDevicePrimaryCtxSetFlags_v2");
  unsigned flags = 0;
  int is_active = 0;
  if (get_state(gpu, &flags, &is_active) != 0) return std::nullopt;
  const unsigned former = flags & scheduling_mask;
  if (former == expected.value_or(former)) set_flags(gpu, (flags & ~(scheduling_mask | map_host)) | wanted);
  return former;
}

}  // namespace

std::optional<NvidiaMemory> nvidia_memory_at(const void* address) {
  static const auto get_attributes =
      driver_function<unsigned, int*, void**, std::uintptr_t>("cuPointerGetAttributes");
  constexpr int on_device = 2;  // CU_MEMORYTYPE_DEVICE
  int type = 0;
  int managed = 0;
  int gpu = 0;
  std::array wanted{memory_type, is_managed, device_ordinal};
  std::array<void*, 3> answers{&type, &managed, &gpu};
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  if (get_attributes == nullptr || get_attributes(3, wanted.data(), answers.data(), number) != 0 || type == 0)
    return std::nullopt;
  return NvidiaMemory{gpu, type == on_device && managed == 0};
}

SpinningWaits::SpinningWaits(int gpu) : gpu_(gpu) {
  const std::scoped_lock lock(spinning_mutex);
  if (Spinners& spinners = spinners_of(gpu); spinners.count++ == 0)
    spinners.former = set_scheduling(gpu, spin);
}

SpinningWaits::~SpinningWaits() {
  const std::scoped_lock lock(spinning_mutex);
  if (Spinners& spinners = spinners_of(gpu_); --spinners.count == 0 && spinners.former)
    set_scheduling(gpu_, *spinners.former, spin);
}

Device describe_nvidia_gpu(int gpu) {
  int device = 0;
  driver_function<int*, int>("cuDeviceGet")(&device, gpu);
  std::array<char, 256> name{};
  driver_function<char*, int, int>("cuDeviceGetName")(name.data(), name.size() - 1, device);
  std::size_t bytes = 0;
  driver_function<std::size_t*, int>("cuDeviceTotalMem_v2")(&bytes, device);
  return {.name = name.data(),
          .architecture = fmt::format("sm_{}{}", attribute(compute_capability_major, device),
                                      attribute(compute_capability_minor, device)),
          .processors = attribute(multiprocessor_count, device),
          .memory_bytes = bytes};
}

}  // namespace basalt::openmp
