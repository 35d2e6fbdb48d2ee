#include "tile/runtime/settings.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <spawn.h>
#include <starpu.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "core/misuse.hpp"
#include "tile/runtime/gpu.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/runtime/platform.hpp"

namespace basalt::tile {
namespace {

#if defined(STARPU_USE_CUDA) || defined(STARPU_SIMGRID)
constexpr int most_gpus = STARPU_MAXCUDADEVS;
#else
constexpr int most_gpus = 0;
#endif

void check(const RuntimeOptions& options, int usable_gpus) {
  const auto check_range = [](std::string_view name, std::optional<int> value, int least, int most) {
    if (value && (*value < least || *value > most))
      refuse("Runtime", name, *value,
             fmt::format("be from {} to {} with this StarPU and machine", least, most));
  };
  check_range("cpu_workers", options.cpu_workers, 1, STARPU_MAXCPUS);
  check_range("gpus", options.gpus, 0, usable_gpus);
  if (options.gpus != 0)
    check_range("first_gpu", options.first_gpu, 0, usable_gpus - options.gpus.value_or(1));
  if (options.gpu_mebibytes.value_or(1) < 1)
    refuse("Runtime", "gpu_mebibytes", *options.gpu_mebibytes, "be positive");
  if (options.host_mebibytes.value_or(1) < 1)
    refuse("Runtime", "host_mebibytes", *options.host_mebibytes, "be positive");
  if (options.host_mebibytes && !options.scratch_folder)
    refuse("Runtime", "host_mebibytes", *options.host_mebibytes, "come with a scratch_folder");
  // A transfer holds its tile in memory until the other rank is ready, which could leave tasks no room.
  if (options.host_mebibytes && options.network)
    refuse("Runtime", "host_mebibytes", *options.host_mebibytes, "not come with a network");
  if (options.scratch_folder && !options.host_mebibytes)
    refuse("Runtime", "scratch_folder", *options.scratch_folder, "come with host_mebibytes");
  std::vector<std::string_view> policies;
  for (auto* const* policy = starpu_sched_get_predefined_policies(); *policy != nullptr; ++policy)
    policies.emplace_back((*policy)->policy_name);
  // This one starts no task until StarPU's own wait.
  std::erase(policies, "graph_test");
  if (options.scheduler && !std::ranges::contains(policies, *options.scheduler))
    refuse("Runtime", "scheduler", *options.scheduler,
           fmt::format("be one of {}", fmt::join(policies, ", ")));
}

/// StarPU ends its measurements of the buses by resetting every GPU, which would destroy all that the caller
/// has there. So a process of its own makes them, and this one then finds their files.
void calibrate_apart() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&calibrate_apart), &library);
  std::string program = std::filesystem::path(library.dli_fname).replace_filename(BASALT_STARPU_STARTER);
  Settings settings;
  settings.force("STARPU_NCUDA", std::optional(0));
  settings.force("STARPU_NCPU", std::optional(1));
  const std::array arguments{program.data(), static_cast<char*>(nullptr)};
  pid_t child = 0;
  int status = 0;
  const int error = posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environ);
  while (error == 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (error != 0 || status != 0) {
    throw Error(Error::Kind::Unavailable,
                fmt::format("Runtime: {} failed: {}", program,
                            error != 0 ? std::strerror(error) : "StarPU did not start"));
  }
}

/// Returns how many GPUs this rank takes.
int choose_gpus(Settings& settings, const RuntimeOptions& options, int usable, Sharers sharers) {
  const int even_share = options.first_gpu ? usable - *options.first_gpu : usable;
  settings.force("STARPU_NCUDA", options.gpus);
  settings.prefer("STARPU_NCUDA", std::to_string(std::min(usable, std::max(even_share / sharers.count, 1))));
  settings.force("STARPU_LIMIT_CUDA_MEM", options.gpu_mebibytes);
  const int taken = std::min(static_cast<int>(std::strtol(std::getenv("STARPU_NCUDA"), nullptr, 10)), usable);
  if (taken <= 0 || (!options.first_gpu && sharers.count == 1)) return taken;
  std::vector<int> devices(taken);
  for (int next = options.first_gpu.value_or(sharers.place * taken); int& device : devices)
    device = next++ % usable;
  const std::string list = fmt::to_string(fmt::join(devices, " "));
  options.first_gpu ? settings.force("STARPU_WORKERS_CUDAID", std::optional(list))
                    : settings.prefer("STARPU_WORKERS_CUDAID", list);
  if (const int ranks_a_gpu = (sharers.count * taken - 1) / usable + 1; ranks_a_gpu > 1)
    settings.prefer("STARPU_LIMIT_CUDA_MEM",
                    std::to_string((gpu::memory_of(devices.front()) >> 20) * 8 / 10 / ranks_a_gpu));
  return taken;
}

void choose_cores(Settings& settings, const RuntimeOptions& options, int gpus, Sharers sharers) {
  settings.force("STARPU_NCPU", options.cpu_workers);
  if (sharers.count == 1) return;
  // Each rank would take all the cores, and pin its workers to the same ones.
  const int share = usable_cores() / sharers.count - Machine::streams_a_gpu * gpus;
  settings.prefer("STARPU_NCPU", std::to_string(std::clamp(share, 1, STARPU_MAXCPUS)));
  settings.prefer("STARPU_WORKERS_NOBIND", "1");
}

}  // namespace

void choose(Settings& settings, const RuntimeOptions& options, const Allotment& allotment) {
  const int usable_gpus = most_gpus == 0 ? 0 : std::min(gpu::count(), most_gpus);
  check(options, usable_gpus);
  const int gpus = choose_gpus(settings, options, usable_gpus, allotment.of_gpus);
  const bool uses_gpus = gpus != 0;
  choose_cores(settings, options, gpus, allotment.of_cores);
  settings.force("STARPU_SCHED", options.scheduler);
  settings.force("STARPU_LIMIT_CPU_MEM", options.host_mebibytes);
  // StarPU 1.4's prefetch may wait for an eviction within the scheduler, where it blocks those who would make
  // it.
  if (options.host_mebibytes) settings.force("STARPU_PREFETCH", std::optional(0));
  // StarPU takes pinned memory in pieces of 32 MiB, and waits for ever if the limit has no room for one.
  if (options.host_mebibytes) settings.force("STARPU_DISABLE_PINNING", std::optional(1));
  // One queue by priority suits equal cores best. GPUs need their transfers planned ahead.
  settings.prefer("STARPU_SCHED", uses_gpus ? "dmdas" : "prio");
  settings.prefer("STARPU_NWORKER_PER_CUDA", std::to_string(Machine::streams_a_gpu));
  // A panel's many launches must not hold up the other streams.
  if (std::getenv("STARPU_CUDA_THREAD_PER_DEV") == nullptr)
    settings.prefer("STARPU_CUDA_THREAD_PER_WORKER", "1");
  settings.prefer("STARPU_NOPENCL", "0");
  settings.prefer("STARPU_WORKERS_GETBIND", "1");
  settings.prefer("STARPU_SILENT", "1");
  settings.prefer("STARPU_CATCH_SIGNALS", "0");
  // StarPU aborts if it cannot keep its measurements of the machine.
  const char* const home = std::getenv("HOME");
  if (home == nullptr || access(home, W_OK) != 0)
    settings.prefer("STARPU_HOME",
                    std::filesystem::temp_directory_path() / fmt::format("basalt-{}", getuid()));
  if (most_gpus == 0 || platform::is_simulated()) return;
  calibrate_apart();
  settings.force("STARPU_BUS_CALIBRATE", std::optional(0));
}

std::string describe_idle_hardware() {
  std::vector<std::string> limits;
  if (const int cores = omp_get_num_procs();
      starpu_cpu_worker_get_count() == STARPU_MAXCPUS && cores > STARPU_MAXCPUS)
    limits.push_back(fmt::format("{} of the {} CPUs", STARPU_MAXCPUS, cores));
  if (const int gpus = gpu::count(); gpus > most_gpus)
    limits.push_back(fmt::format("{} of the {} GPUs", most_gpus, gpus));
  if (limits.empty()) return {};
  return fmt::format(
      "this build of StarPU can use only {}; Basalt's scripts/build-starpu makes one that uses all",
      fmt::join(limits, " and "));
}

}  // namespace basalt::tile
