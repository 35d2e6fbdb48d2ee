#include <basalt/queue.hpp>

#include <omp.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <new>

#include "core/backend.hpp"
#include "core/misuse.hpp"
#include "kernels/band_general.hpp"
#include "kernels/team.hpp"

namespace basalt {
namespace {

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] Device device() const override {
    return {.kind = DeviceKind::Cpu,
            .name = "CPU",
            .architecture = "baseline",
            .processors = threads(),
            .memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
  }
  [[nodiscard]] DeviceFamily family() const override { return DeviceFamily::CpuBaseline; }

  void* allocate(std::size_t bytes) override { return operator new(bytes, alignment, std::nothrow); }
  void release(void* memory) noexcept override { operator delete(memory, alignment); }
  void copy(const void* from, void* to, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void set_to_zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void sync() override {}
  [[nodiscard]] bool reaches(const void* /*address*/) const override { return true; }

  [[nodiscard]] std::span<const Variant> variants() const override {
    static constexpr std::array all{Variant{.kernel = "general"}};
    return all;
  }
  [[nodiscard]] bool supports(const Problem& /*problem*/, const Variant& /*variant*/) const override {
    return true;
  }

  void run(const BandCall& call, const Variant& /*variant*/) override {
    with_value(call.problem.precision, [&]<class T>() {
#pragma omp parallel for num_threads(threads())
      for (Index member = 0; member < call.problem.count; ++member) {
        run_band_general<T>(SingleThread{}, call, member, 0, call.problem.nrhs);
      }
    });
  }

 private:
  static constexpr std::align_val_t alignment{64};

  [[nodiscard]] int threads() const { return threads_ == 0 ? omp_get_max_threads() : threads_; }

  int threads_;
};

}  // namespace

Queue Queue::cpu(int threads) {
  if (threads < 0) refuse("Queue::cpu", "threads", threads, "not be negative");
  return Queue(std::make_shared<CpuBackend>(threads));
}

}  // namespace basalt
