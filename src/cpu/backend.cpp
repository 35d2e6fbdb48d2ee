#include <basalt/queue.hpp>

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

#include "core/backend.hpp"
#include "core/misuse.hpp"
#include "core/undying.hpp"
#include "cpu/band/variants.hpp"
#include "cpu/blas/variants.hpp"
#include "cpu/dense/shares.hpp"
#include "cpu/dense/variants.hpp"
#include "cpu/host.hpp"
#include "cpu/instruction_set.hpp"
#include "cpu/tridiagonal/variants.hpp"
#include "tuning/store.hpp"

namespace basalt {
namespace {

/// GCC's OpenMP hangs in the child of a process that has used it.
bool is_forked = false;
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });

int usable_threads(int wanted) {
  if (is_forked) return 1;
  return wanted == 0 ? omp_get_max_threads() : wanted;
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, const cpu::InstructionSet& instructions)
      : threads_(threads), instructions_(instructions) {}

  [[nodiscard]] Device device() const override {
    return {.kind = DeviceKind::Cpu,
            .name = cpu::processor_name(),
            .architecture = std::string(instructions_.name),
            .processors = threads(),
            .memory_bytes = cpu::memory_bytes()};
  }
  [[nodiscard]] int processors() const override { return threads(); }
  [[nodiscard]] DeviceFamily family() const override { return instructions_.family; }

  void* allocate(std::size_t bytes) override { return operator new(bytes, alignment, std::nothrow); }
  void release(void* memory) noexcept override { operator delete(memory, alignment); }
  void copy(const void* from, void* to, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void set_to_zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void sync() override {}
  [[nodiscard]] bool reaches(const void* address) const override { return cpu::is_readable(address); }

  [[nodiscard]] std::span<const Variant> variants() const override {
    return undying([] {
      std::vector list(std::from_range, cpu::band_variants());
      list.append_range(cpu::tridiagonal_variants());
      list.append_range(cpu::blas_variants());
      list.append_range(cpu::dense_variants());
      return list;
    });
  }
  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    if (problem.routine == Routine::Gtsv) return std::ranges::contains(cpu::tridiagonal_variants(), variant);
    if (is_dense(problem.routine)) return cpu::supports_dense(problem, variant);
    return is_blas(problem.routine) ? cpu::supports_blas(problem, variant)
                                    : cpu::supports_band(problem, variant);
  }

  void run(const BandCall& call, const Variant& variant) override {
    cpu::run_band(instructions_.kernels->band, call, variant, threads());
  }

  void run(const TridiagonalCall& call, const Variant& variant) override {
    cpu::run_tridiagonal(instructions_.kernels->tridiagonal, call, variant, threads());
  }

  void run(const BlasCall& call, const Variant& variant) override {
    cpu::run_blas(instructions_.kernels->blas, call, variant, threads());
  }

  void run(const DenseCall& call, const Variant& variant) override {
    cpu::run_dense(instructions_.kernels->dense, call, variant, threads());
  }
  void run(Step step, const DenseCall& call) override {
    cpu::run_step(instructions_.kernels->dense, step, call, threads());
  }

  void share_out(const Demand& demand, const ShareWork& work) override {
    CpuBackend alone(1, instructions_);
    alone.tuned = tuned;
    cpu::share_out(demand, work, *this, alone, threads());
  }

 private:
  static constexpr std::align_val_t alignment{64};

  [[nodiscard]] int threads() const { return usable_threads(threads_); }

  int threads_;
  const cpu::InstructionSet& instructions_;
};

}  // namespace

Queue Queue::cpu(int threads) {
  if (threads < 0) refuse("Queue::cpu", "threads", threads, "not be negative");
  return tuning::tuned_queue(std::make_shared<CpuBackend>(threads, cpu::choose_instruction_set()),
                             DeviceKind::Cpu, usable_threads(threads));
}

}  // namespace basalt
