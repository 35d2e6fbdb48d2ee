#pragma once

#include <basalt/queue.hpp>
#include <basalt/variants.hpp>

#include <cstddef>
#include <span>

#include "core/dense_call.hpp"
#include "core/varied_call.hpp"
#include "core/workspace.hpp"

namespace basalt {

namespace tuning {
struct Tuning;
}

/// The kinds of device that have a tuning table of their own. The host's come first.
enum class DeviceFamily : char { CpuBaseline, CpuAvx2, CpuAvx512, Gpu, Offload };

/// What stands behind a Queue. It launches kernels and moves memory; it checks no arguments.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual Device device() const = 0;
  [[nodiscard]] virtual int processors() const { return device().processors; }
  [[nodiscard]] virtual DeviceFamily family() const = 0;
  [[nodiscard]] bool is_host() const { return family() < DeviceFamily::Gpu; }

  /// Null if there is not enough memory.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void copy(const void* from, void* to, std::size_t bytes) = 0;
  virtual void set_to_zero(void* memory, std::size_t bytes) = 0;
  /// `info` may be null.
  void report_success(Info* info, Index count) {
    if (info != nullptr) set_to_zero(info, static_cast<std::size_t>(count) * sizeof(Info));
  }
  virtual void sync() = 0;
  /// Whether this device's kernels can read `address`.
  [[nodiscard]] virtual bool reaches(const void* address) const = 0;

  /// Every variant that this back end has, for any routine.
  [[nodiscard]] virtual std::span<const Variant> variants() const = 0;
  /// Whether `variant`, one of `variants()`, can run `problem`.
  [[nodiscard]] virtual bool supports(const Problem& problem, const Variant& variant) const = 0;

  virtual void run(const BandCall& call, const Variant& variant) = 0;
  virtual void run(const TridiagonalCall& call, const Variant& variant) = 0;
  virtual void run(const BlasCall& call, const Variant& variant) = 0;
  virtual void run(const DenseCall& call, const Variant& variant) = 0;
  virtual void run(Step step, const DenseCall& call) = 0;
  /// The host's back end gets none of these: there, members of one shape are gathered into ordinary calls.
  virtual void run(const VariedCall& /*call*/) {}
  /// Calls `work` on shares that cover the batch, perhaps from several threads. If there is no memory for the
  /// workspace, it throws before any.
  virtual void share_out(const Demand& demand, const ShareWork& work) = 0;

  /// Null leaves the choice of kernels to the family's general rules.
  const tuning::Tuning* tuned = nullptr;
};

}  // namespace basalt
