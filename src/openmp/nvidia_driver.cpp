#include "openmp/nvidia_driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <cstdint>

namespace basalt::openmp {
namespace {

// From the driver API's CUpointer_attribute and CUdevice_attribute.
constexpr int memory_type = 2;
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

}  // namespace

std::optional<int> nvidia_gpu_of(const void* address) {
  static const auto get_attributes =
      driver_function<unsigned, int*, void**, std::uintptr_t>("cuPointerGetAttributes");
  int type = 0;
  int gpu = 0;
  std::array wanted{memory_type, device_ordinal};
  std::array<void*, 2> answers{&type, &gpu};
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const bool answered =
      get_attributes != nullptr && get_attributes(2, wanted.data(), answers.data(), number) == 0;
  return answered && type != 0 ? std::optional(gpu) : std::nullopt;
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
