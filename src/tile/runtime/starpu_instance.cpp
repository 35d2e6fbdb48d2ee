#include "tile/runtime/starpu_instance.hpp"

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
#include <ranges>
#include <utility>

#include "core/misuse.hpp"
#include "tile/runtime/gpu.hpp"

namespace basalt::tile {
namespace {

#ifdef STARPU_USE_CUDA
constexpr int most_gpus = STARPU_MAXCUDADEVS;
#else
constexpr int most_gpus = 0;
#endif

/// Several of StarPU's settings exist only as environment variables. They are put back once it has read them.
class Settings {
 public:
  Settings() = default;
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;
  ~Settings() {
    for (const auto& [name, former] : changed_ | std::views::reverse)
      former ? setenv(name, former->c_str(), 1) : unsetenv(name);
  }

  template <class Value>
  void force(const char* name, const std::optional<Value>& value) {
    if (!value) return;
    const char* const former = std::getenv(name);
    changed_.emplace_back(name, former == nullptr ? std::nullopt : std::optional<std::string>(former));
    setenv(name, fmt::to_string(*value).c_str(), 1);
  }

  void prefer(const char* name, const std::string& value) {
    if (std::getenv(name) == nullptr) force(name, std::optional(value));
  }

 private:
  std::vector<std::pair<const char*, std::optional<std::string>>> changed_;
};

void check(const RuntimeOptions& options, int usable_gpus) {
  const auto check_range = [](std::string_view name, std::optional<int> value, int least, int most) {
    if (value && (*value < least || *value > most))
      refuse("Runtime", name, *value,
             fmt::format("be from {} to {} with this StarPU and machine", least, most));
  };
  check_range("cpu_workers", options.cpu_workers, 1, STARPU_MAXCPUS);
  check_range("gpus", options.gpus, 0, usable_gpus);
  if (options.gpu_mebibytes.value_or(1) < 1)
    refuse("Runtime", "gpu_mebibytes", *options.gpu_mebibytes, "be positive");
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

void choose(Settings& settings, const RuntimeOptions& options) {
  const int usable_gpus = most_gpus == 0 ? 0 : std::min(gpu::count(), most_gpus);
  check(options, usable_gpus);
  settings.force("STARPU_NCPU", options.cpu_workers);
  settings.force("STARPU_NCUDA", options.gpus);
  settings.force("STARPU_SCHED", options.scheduler);
  settings.force("STARPU_LIMIT_CUDA_MEM", options.gpu_mebibytes);
  settings.prefer("STARPU_NCUDA", std::to_string(usable_gpus));
  const bool uses_gpus = std::strcmp(std::getenv("STARPU_NCUDA"), "0") != 0;
  // One queue by priority suits equal cores best. GPUs need their transfers planned ahead.
  settings.prefer("STARPU_SCHED", uses_gpus ? "dmdas" : "prio");
  settings.prefer("STARPU_NWORKER_PER_CUDA", "4");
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
  if (most_gpus == 0) return;
  calibrate_apart();
  settings.force("STARPU_BUS_CALIBRATE", std::optional(0));
}

}  // namespace

void refuse_options(const RuntimeOptions& options) {
  if (options.cpu_workers || options.gpus || options.scheduler || options.gpu_mebibytes)
    throw Error(Error::Kind::BadArgument, "Runtime: StarPU is running already, so it takes no options",
                "options");
}

StarpuInstance::StarpuInstance(const RuntimeOptions& options) : is_joined_(starpu_is_initialized() != 0) {
  Settings settings;
  if (is_joined_) {
    refuse_options(options);
  } else {
    choose(settings, options);
  }
  // StarPU counts its users, and stops with the last.
  if (const int status = starpu_init(nullptr); status != 0)
    throw Error(Error::Kind::Unavailable,
                fmt::format("Runtime: StarPU did not start: {}", std::strerror(-status)));
  if (starpu_cpu_worker_get_count() == 0) {
    starpu_shutdown();
    throw Error(Error::Kind::Unavailable,
                "Runtime: StarPU has no CPU worker. Set cpu_workers or STARPU_NCPU.");
  }
}

void StarpuInstance::stop() {
  if (std::exchange(has_stopped_, true)) return;
  set_asleep(false);
  if (!is_joined_) starpu_task_wait_for_all();
  starpu_shutdown();
}

void StarpuInstance::set_asleep(bool is_asleep) {
  if (is_joined_ || is_asleep == is_asleep_) return;
  is_asleep_ = is_asleep;
  is_asleep ? starpu_pause() : starpu_resume();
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
