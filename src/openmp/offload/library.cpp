#include <array>
#include <memory>
#include <vector>

#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

constexpr std::array all_variants{Variant{.kernel = "thread"},
                                  Variant{.kernel = "team", .threads = 32},
                                  Variant{.kernel = "team", .threads = full_team},
                                  Variant{.kernel = "general"},
                                  Variant{.kernel = "stream"},
                                  Variant{.kernel = "dots", .threads = 1},
                                  Variant{.kernel = "dots", .threads = 4},
                                  Variant{.kernel = "dots", .threads = 8},
                                  Variant{.kernel = "dots", .threads = 32},
                                  Variant{.kernel = "tiles", .block = 32},
                                  Variant{.kernel = "tiles", .block = 64},
                                  Variant{.kernel = "transpose"}};

/// What the runtime grants a region.
struct Granted {
  int teams;
  int threads;
};

struct ReportGranted {
  using Scratch = NoScratch;
  Granted* granted;

  BASALT_INLINE void operator()(Scratch& /*scratch*/, Index job) const {
    if (job == 0 && Team::rank() == 0) *granted = {omp_get_num_teams(), Team::size()};
  }
};

class Library final : public Offload {
 public:
  [[nodiscard]] std::string_view architectures() const override { return BASALT_OFFLOAD_ARCHITECTURES; }
  [[nodiscard]] bool is_for_gpus() const override { return on_gpus; }
  [[nodiscard]] int device_count() const override { return omp_get_num_devices(); }
  [[nodiscard]] int default_device() const override { return omp_get_default_device(); }

  void try_out(int device) const override {
    const auto release_report = [&](void* memory) { release(device, memory); };
    const std::unique_ptr<void, decltype(release_report)> report(allocate(device, sizeof(Granted)),
                                                                 release_report);
    if (!report) throw Error(Error::Kind::OutOfMemory, "Queue::openmp: the device's memory is full");
    launch(device, ReportGranted{static_cast<Granted*>(report.get())}, on_gpus ? most_teams.load() : 1);
    if (!on_gpus) return;
    Granted granted{};
    copy(device, report.get(), device_count(), &granted, sizeof granted);
    if (granted.teams < most_teams) most_teams = granted.teams;
    if (granted.threads != full_team) {
      throw Error(Error::Kind::Unavailable, "Queue::openmp: teams have " + std::to_string(granted.threads) +
                                                " threads, but need " + std::to_string(full_team) +
                                                "; raise OMP_TEAMS_THREAD_LIMIT");
    }
  }

  [[nodiscard]] void* allocate(int device, std::size_t bytes) const override {
    return omp_target_alloc(bytes, device);
  }
  void release(int device, void* memory) const noexcept override { omp_target_free(memory, device); }

  void copy(int from_device, const void* from, int to_device, void* to, std::size_t bytes) const override {
    if (omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) != 0) {
      throw Error(Error::Kind::DeviceFailure, "OpenMP could not copy " + std::to_string(bytes) + " bytes");
    }
  }

  void set_to_zero(int device, void* memory, std::size_t bytes) const override {
    copy(device_count(), std::vector<std::byte>(bytes).data(), device, memory, bytes);
  }

  [[nodiscard]] std::span<const Variant> variants() const override { return all_variants; }

  [[nodiscard]] bool supports(const Problem& problem, const Variant& variant) const override {
    const Routine routine = problem.routine;
    const std::string_view kernel = variant.kernel;
    if (is_dense(routine)) return dense_supports(problem, variant);
    if (routine == Routine::Gtsv) return kernel == "thread";
    if (is_band_cholesky(routine)) return kernel == "team";
    if (!is_blas(routine))
      return kernel == "team" ? problem.unit_increments : kernel == "thread" && band_thread_supports(problem);
    if (kernel == "general") return true;
    switch (routine) {
      case Routine::Copy:
      case Routine::Geru:
      case Routine::Gerc:
        return kernel == "stream";
      case Routine::Transpose:
        return kernel == "stream" || kernel == "transpose";
      case Routine::TransposeInPlace:
        return kernel == "transpose";
      case Routine::Gemv:
        return kernel == "dots";
      case Routine::Trmm:
      case Routine::Trsm:
        return kernel == "tiles" && variant.block == 32;
      default:
        return kernel == "tiles" || (kernel == "dots" && variant.threads == 1 && !is_mirrored(routine));
    }
  }

  void run(int device, const BandCall& call, const Variant& variant) const override {
    if (variant.kernel == "thread") return run_band_thread(device, call);
    run_band_team(device, call, variant);
  }

  void run(int device, const TridiagonalCall& call, Index first_system, Index systems) const override {
    run_tridiagonal(device, call, first_system, systems);
  }

  void run(int device, const BlasCall& call, const Variant& variant) const override {
    if (variant.kernel == "stream") return run_blas_stream(device, call);
    if (variant.kernel == "dots") return run_blas_dots(device, call, variant);
    if (variant.kernel == "tiles") return run_blas_tiles(device, call, variant);
    if (variant.kernel == "transpose") return run_blas_transpose(device, call);
    run_blas_general(device, call);
  }

  void run(int device, const DenseCall& call, const Variant& variant) const override {
    run_dense(device, call, variant);
  }
  void run(int device, Step step, const DenseCall& call) const override {
    run_dense_step(device, step, call);
  }
  void run(int device, const VariedCall& call) const override { run_varied_members(device, call); }
};

}  // namespace
}  // namespace basalt::openmp

const basalt::openmp::Offload* basalt_offload() {
  static const basalt::openmp::Library library;
  return &library;
}
