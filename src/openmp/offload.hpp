// The offload library, as libbasalt sees it. It is built by clang and opened only when asked for, so that a
// program that wants no offload device never loads LLVM's OpenMP runtime.
#pragma once

#include <basalt/export.h>
#include <basalt/variants.hpp>

#include <cstddef>
#include <span>
#include <string_view>

#include "core/dense_call.hpp"
#include "core/varied_call.hpp"

namespace basalt::openmp {

/// The kernels need teams of this many threads on a GPU.
inline constexpr int full_team = 256;

/// Devices are numbered by LLVM's runtime. All functions may be called from several threads at once.
class Offload {
 public:
  Offload() = default;
  Offload(const Offload&) = delete;
  Offload& operator=(const Offload&) = delete;
  virtual ~Offload() = default;

  /// What the kernels were compiled for, such as "x86_64" or "sm_80,sm_90".
  [[nodiscard]] virtual std::string_view architectures() const = 0;
  [[nodiscard]] virtual bool is_for_gpus() const = 0;

  /// Also the number of the host.
  [[nodiscard]] virtual int device_count() const = 0;
  [[nodiscard]] virtual int default_device() const = 0;
  /// Runs a region, and throws if it ran on the host or with too few threads.
  virtual void try_out(int device) const = 0;

  [[nodiscard]] virtual void* allocate(int device, std::size_t bytes) const = 0;
  virtual void release(int device, void* memory) const noexcept = 0;
  virtual void copy(int from_device, const void* from, int to_device, void* to, std::size_t bytes) const = 0;
  virtual void set_to_zero(int device, void* memory, std::size_t bytes) const = 0;

  [[nodiscard]] virtual std::span<const Variant> variants() const = 0;
  [[nodiscard]] virtual bool supports(const Problem& problem, const Variant& variant) const = 0;
  /// Return when done. They throw, with nothing written, if the region ran on the host.
  virtual void run(int device, const BandCall& call, const Variant& variant) const = 0;
  /// The workspace has room for four values a row of each of these systems.
  virtual void run(int device, const TridiagonalCall& call, Index first_system, Index systems) const = 0;
  virtual void run(int device, const BlasCall& call, const Variant& variant) const = 0;
  virtual void run(int device, const DenseCall& call, const Variant& variant) const = 0;
  virtual void run(int device, Step step, const DenseCall& call) const = 0;
  virtual void run(int device, const VariedCall& call) const = 0;
};

}  // namespace basalt::openmp

/// The library's one entry point.
extern "C" BASALT_API const basalt::openmp::Offload* basalt_offload();
