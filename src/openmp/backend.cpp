#include "core/backend.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "core/misuse.hpp"
#include "cpu/float_environment.hpp"
#include "cpu/host.hpp"
#include "openmp/devices.hpp"
#include "openmp/nvidia_driver.hpp"
#include "openmp/offload.hpp"
#include "tuning/store.hpp"

namespace basalt {
namespace {

using openmp::Offload;

[[noreturn]] void unavailable(std::string_view reason) {
  throw Error(Error::Kind::Unavailable, fmt::format("Queue::openmp: {}", reason));
}

/// The offload library lies beside this one. Opened locally, its runtime stays out of the program's sight.
const Offload* open_library() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(open_library), &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename(BASALT_OFFLOAD_LIBRARY);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) unavailable(fmt::format("cannot load Basalt's offload library: {}", dlerror()));
  return reinterpret_cast<decltype(&basalt_offload)>(dlsym(library, "basalt_offload"))();
}

const Offload& offload() {
  static const Offload* const library = open_library();
  return *library;
}

struct Identity {
  Device device;
  /// CUDA's number for it.
  std::optional<int> nvidia_gpu;
};

/// The program may have devices of other kinds than the library was built for. A byte of memory tells.
Identity identify(int device) {
  void* byte = offload().allocate(device, 1);
  if (byte == nullptr) unavailable(fmt::format("device {} has no memory to give", device));
  const std::optional<int> gpu =
      openmp::nvidia_memory_at(byte).transform([](const auto& memory) { return memory.gpu; });
  const bool is_in_host_memory = cpu::is_readable(byte);
  offload().release(device, byte);

  const std::string architectures(offload().architectures());
  Device found{.name = "OpenMP device", .architecture = architectures};
  bool has_kernels = architectures.starts_with("gfx");
  if (gpu) {
    found = openmp::describe_nvidia_gpu(*gpu);
    has_kernels = (architectures + ",").contains(found.architecture + ",");
  } else if (is_in_host_memory && !offload().is_for_gpus()) {
    found = Queue::cpu().device();
    found.architecture = architectures;
    has_kernels = true;
  }
  if (!has_kernels) {
    unavailable(fmt::format("the offload library has kernels for {}, but not for device {} ({})",
                            architectures, device, found.name));
  }
  found.kind = DeviceKind::OpenMp;
  found.index = device;
  return {found, gpu};
}

class OpenMpBackend final : public Backend {
 public:
  explicit OpenMpBackend(int device) : number_(device), identity_(identify(device)) {
    offload_.try_out(device);
  }

  [[nodiscard]] Device device() const override { return identity_.device; }
  [[nodiscard]] DeviceFamily family() const override { return DeviceFamily::Offload; }

  void* allocate(std::size_t bytes) override { return offload_.allocate(number_, bytes); }
  void release(void* memory) noexcept override { offload_.release(number_, memory); }
  void copy(const void* from, void* to, std::size_t bytes) override {
    offload_.copy(holder_of(from), from, holder_of(to), to, bytes);
  }
  void set_to_zero(void* memory, std::size_t bytes) override { offload_.set_to_zero(number_, memory, bytes); }
  void sync() override {}

  [[nodiscard]] bool reaches(const void* address) const override {
    if (identity_.nvidia_gpu) {
      const auto memory = openmp::nvidia_memory_at(address);
      return memory && (!memory->is_private || memory->gpu == identity_.nvidia_gpu);
    }
    // Of another maker's GPU, there is nobody to ask.
    return offload_.is_for_gpus() || cpu::is_readable(address);
  }

  [[nodiscard]] std::span<const Variant> variants() const override { return offload_.variants(); }
  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    return offload_.supports(problem, variant);
  }

  void run(const BandCall& call, const Variant& variant) override { run_region(call, variant); }
  void run(const TridiagonalCall& call, const Variant& /*variant*/) override {
    const Problem& problem = call.problem;
    const std::size_t bytes = 4 * static_cast<std::size_t>(problem.n) * bytes_of(problem.precision);
    share_out({system_count(problem), bytes, bytes}, [&](const Share& share) {
      TridiagonalCall with_workspace = call;
      with_workspace.workspace = share.workspace;
      run_region(with_workspace, share.first, share.count);
    });
  }
  void run(const BlasCall& call, const Variant& variant) override { run_region(call, variant); }
  void run(const DenseCall& call, const Variant& variant) override { run_region(call, variant); }
  void run(Step step, const DenseCall& call) override { run_region(step, call); }
  void run(const VariedCall& call) override { run_region(call); }
  void share_out(const Demand& demand, const ShareWork& work) override { workspace_.share_out(demand, work); }

 private:
  [[nodiscard]] int holder_of(const void* address) const {
    return cpu::is_readable(address) ? offload_.device_count() : number_;
  }

  template <class... Arguments>
  void run_region(const Arguments&... arguments) const {
    // A device on the host's own processor inherits this thread's modes.
    const cpu::DefaultFloatEnvironment environment;
    std::optional<openmp::SpinningWaits> spinning;
    if (identity_.nvidia_gpu) spinning.emplace(*identity_.nvidia_gpu);
    offload_.run(number_, arguments...);
  }

  const Offload& offload_ = offload();
  int number_;
  Identity identity_;
  Workspace workspace_{*this};
};

}  // namespace

Queue Queue::openmp(int device) {
  const int count = offload().device_count();
  if (count == 0) unavailable(fmt::format("OpenMP has no device for {}", offload().architectures()));
  if (device == current_device) {
    device = offload().default_device();
    if (device < 0 || device >= count)
      unavailable(fmt::format("the default device, {}, is no offload device", device));
  }
  if (device < 0 || device >= count) {
    refuse("Queue::openmp", "device", device, fmt::format("be from 0 to {}", count - 1));
  }
  return tuning::tuned_queue(std::make_shared<OpenMpBackend>(device), DeviceKind::OpenMp, device);
}

std::vector<Device> openmp_devices() {
  std::vector<Device> found;
  const auto if_available = [](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Unavailable) throw;
    }
  };
  if_available([&] {
    for (int device = 0; device < offload().device_count(); ++device) {
      if_available([&] { found.push_back(Queue::openmp(device).device()); });
    }
  });
  return found;
}

}  // namespace basalt
