// Compiled once for each warp size, with the kernels.
#include "core/backend.hpp"

#include <cstring>
#include <new>
#include <string>

#include "emulator/platform.hpp"
#include "emulator/queue.hpp"
#include "gpu/kernels.hpp"

namespace basalt::emulator {
namespace {

class EmulatedBackend final : public Backend {
 public:
  explicit EmulatedBackend(std::uint32_t seed) : seeds_(seed) {}

  [[nodiscard]] Device device() const override {
    return {.kind = DeviceKind::Cuda,
            .name = "emulated GPU",
            .architecture = "emulated" + std::to_string(warp_size),
            .processors = emulator::processors};
  }
  [[nodiscard]] DeviceFamily family() const override { return DeviceFamily::Gpu; }

  void* allocate(std::size_t bytes) override { return operator new(bytes, alignment, std::nothrow); }
  void release(void* memory) noexcept override { operator delete(memory, alignment); }
  void copy(const void* from, void* to, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void set_to_zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void sync() override {}
  [[nodiscard]] bool reaches(const void* /*address*/) const override { return true; }

  [[nodiscard]] std::span<const Variant> variants() const override { return gpu::variants(); }
  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    return gpu::supports(stream_, problem, variant);
  }
  void run(const BandCall& call, const Variant& variant) override { gpu::run(stream_, call, variant); }
  void run(const TridiagonalCall& call, const Variant& variant) override {
    gpu::run(stream_, exchange_, call, variant);
  }
  void run(const BlasCall& call, const Variant& variant) override { gpu::run(stream_, call, variant); }

  void run(const DenseCall& call, const Variant& variant) override {
    gpu::run(stream_, exchange_, call, variant);
  }

  void run(Step step, const DenseCall& call) override { gpu::run(stream_, step, call); }
  void run(const VariedCall& call) override { gpu::run(stream_, call); }

  void share_out(const Demand& demand, const ShareWork& work) override { workspace_.share_out(demand, work); }

 private:
  static constexpr std::align_val_t alignment{256};

  /// The wide warps stand for AMD's GPUs, which have less shared memory.
  static constexpr int scratch_bytes = warp_size == 64 ? 64 * 1024 : max_scratch_bytes;

  Seeds seeds_;
  Stream stream_{.handle = &seeds_, .max_scratch_bytes = scratch_bytes, .processors = emulator::processors};
  Workspace workspace_{*this};
  Workspace exchange_{*this};
};

}  // namespace

template <>
Queue make_queue<warp_size>(std::uint32_t seed) {
  return Queue(std::make_shared<EmulatedBackend>(seed));
}

}  // namespace basalt::emulator
