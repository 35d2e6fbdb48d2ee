#include <fmt/os.h>
#include <starpu.h>
#include <xbt/log.h>

#include <filesystem>
#include <utility>

#include "core/misuse.hpp"
#include "tile/kernels/sweep.hpp"
#include "tile/runtime/gpu.hpp"
#include "tile/runtime/platform.hpp"

namespace basalt::tile {
namespace {

namespace fs = std::filesystem;

constexpr double link_latency = 1e-5;

/// SimGrid starts once in a process.
std::optional<Model> machine;

/// For the one thread that submits. Simulated time stands still while a thread waits for anything else.
starpu_sem_t& wake_up() {
  static starpu_sem_t semaphore = [] {
    starpu_sem_t made{};
    starpu_sem_init(&made, 0, 0);
    return made;
  }();
  return semaphore;
}

/// For StarPU's schedulers: a row for the host and for each GPU.
void write_table(const fs::path& path, double with_host, double between_gpus) {
  auto file = fmt::output_file(path.string());
  for (int from = 0; from <= machine->gpus; ++from) {
    for (int to = 0; to <= machine->gpus; ++to)
      file.print("{}\t", from == to ? 0 : from * to == 0 ? with_host : between_gpus);
    file.print("nan\n");
  }
}

/// For SimGrid. Each GPU has its own link to the host, and one to a switch between all GPUs.
void write_hosts(const fs::path& path) {
  auto file = fmt::output_file(path.string());
  file.print(
      "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n<platform "
      "version='4.1'>\n<config>\n");
  // A bus has none of TCP's overheads.
  for (const auto& [name, value] : {std::pair{"TCP-gamma", 0},
                                    {"latency-factor", 1},
                                    {"bandwidth-factor", 1},
                                    {"weight-S", 0},
                                    {"crosstraffic", 0}})
    file.print("<prop id='network/{}' value='{}'/>\n", name, value);
  file.print(
      "</config>\n<zone id='AS0' routing='Full'>\n<host id='MAIN' speed='1f'/>\n<host id='RAM' "
      "speed='1f'/>\n");
  for (int cpu = 0; cpu < machine->cpu_workers + machine->gpus; ++cpu)
    file.print("<host id='CPU{}' speed='1Gf'/>\n", cpu);
  for (int gpu = 0; gpu < machine->gpus; ++gpu) {
    file.print(
        "<host id='CUDA{}' speed='1Gf'><prop id='memsize' value='{}'/><prop id='memcpy_peer' "
        "value='1'/></host>\n",
        gpu, machine->gpu_memory);
    for (const auto& [name, speed] : {std::pair{"down", machine->host_link},
                                      {"up", machine->host_link},
                                      {"in", machine->gpu_link},
                                      {"out", machine->gpu_link}})
      file.print("<link id='{}{}' bandwidth='{:.0f}Bps' latency='{:f}s'/>\n", name, gpu, speed,
                 link_latency / 2);
  }
  const auto route = [&](const std::string& from, const std::string& to, const std::string& links) {
    file.print("<route src='{}' dst='{}' symmetrical='NO'>{}</route>\n", from, to, links);
  };
  const auto host = [](int gpu) { return fmt::format("CUDA{}", gpu); };
  const auto link = [](const char* name, int gpu) { return fmt::format("<link_ctn id='{}{}'/>", name, gpu); };
  for (int gpu = 0; gpu < machine->gpus; ++gpu) {
    route("RAM", host(gpu), link("down", gpu));
    route(host(gpu), "RAM", link("up", gpu));
    for (int other = 0; other < machine->gpus; ++other) {
      if (other != gpu) route(host(gpu), host(other), link("out", gpu) + link("in", other));
    }
  }
  file.print("</zone>\n</platform>\n");
}

void choose_machine(const RuntimeOptions& options, const Model* model) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds)
      throw Error(Error::Kind::BadArgument, fmt::format("Runtime: a simulation {}", rule), "options");
  };
  require(!machine, "cannot start again in one process");
  require(model != nullptr, "needs a model");
  require(!options.network && !options.scratch_folder, "has no network and no disk");
  Model chosen = *model;
  chosen.cpu_workers = options.cpu_workers.value_or(model->cpu_workers);
  chosen.gpus = options.gpus.value_or(model->gpus);
  require(chosen.gpus >= 0 && chosen.gpus <= STARPU_MAXCUDADEVS && chosen.cpu_workers >= 1 &&
              chosen.cpu_workers <= STARPU_MAXCPUS,
          fmt::format("has 1 to {} CPU workers, and 0 to {} GPUs", STARPU_MAXCPUS, STARPU_MAXCUDADEVS));
  require(chosen.gpus == 0 || (chosen.gpu_memory >= 1 << 20 && chosen.host_link >= 1 && chosen.gpu_link >= 1),
          "of GPUs needs a model that has one");
  machine = std::move(chosen);
}

}  // namespace

bool platform::is_simulated() { return true; }

std::shared_ptr<void> platform::describe(Settings& settings, const RuntimeOptions& options,
                                         const Model* model) {
  choose_machine(options, model);
  xbt_log_control_set("root.thres:warning");
  std::string folder = fs::temp_directory_path() / "basalt-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder);
  std::shared_ptr<void> removal(nullptr, [folder](void*) { fs::remove_all(folder); });
  const fs::path buses = fs::path(folder) / "bus";
  fs::create_directory(buses);
  write_hosts(buses / "simulated.platform.v4.xml");
  write_table(buses / "simulated.bandwidth", machine->host_link / 1e6, machine->gpu_link / 1e6);
  write_table(buses / "simulated.latency", link_latency * 1e6, link_latency * 1e6);
  fmt::output_file((buses / "simulated.config").string()).close();
  settings.force("STARPU_PERF_MODEL_DIR", std::optional(folder));
  settings.force("STARPU_HOSTNAME", std::optional("simulated"));
  settings.force("STARPU_NCPU", std::optional(machine->cpu_workers));
  settings.force("STARPU_NCUDA", std::optional(machine->gpus));
  // One actor for each GPU, since launching costs it nothing.
  settings.force("STARPU_CUDA_THREAD_PER_WORKER", std::optional(0));
  return removal;
}

void platform::await(std::condition_variable& /*notified*/, std::unique_lock<std::mutex>& lock,
                     const std::function<bool()>& is_over) {
  while (!is_over()) {
    lock.unlock();
    starpu_sem_wait(&wake_up());
    lock.lock();
  }
}

void platform::notify(std::condition_variable& /*notified*/, std::unique_lock<std::mutex> lock) {
  lock.unlock();
  starpu_sem_post(&wake_up());
}

int gpu::count() { return machine ? machine->gpus : 0; }
std::optional<int> gpu::holder_of(const void* /*address*/) { return std::nullopt; }
/// Hopper's, for the kernels that the model lacks.
double gpu::speed_of(int /*device*/) { return 5e13; }
std::size_t gpu::memory_of(int /*device*/) { return machine ? machine->gpu_memory : 0; }
std::shared_ptr<void> gpu::keep_current_device() { return {}; }

// No body runs, and no array is on a GPU.
void gpu::finish(void* /*stream*/, int /*device*/) { std::unreachable(); }
gpu::Fence gpu::fence_after(void* /*stream*/, int /*device*/) { std::unreachable(); }
std::shared_ptr<void> gpu::make_urgent_stream() { std::unreachable(); }
void run_on_gpu(void* /*stream*/, Precision /*precision*/, const Sweep& /*sweep*/) { std::unreachable(); }

}  // namespace basalt::tile
