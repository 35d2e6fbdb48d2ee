#include "tile/runtime/starpu_instance.hpp"

#include <basalt/error.hpp>

#include <sched.h>
#include <starpu.h>

#include <cstring>
#include <utility>

#include "tile/runtime/platform.hpp"

namespace basalt::tile {
namespace {

/// StarPU-MPI's thread has no core to itself.
unsigned give_way(void* /*unused*/) {
  sched_yield();
  return 1;
}

}  // namespace

void refuse_options(const RuntimeOptions& options) {
  if (options.cpu_workers || options.gpus || options.scheduler || options.gpu_mebibytes ||
      options.first_gpu || options.network || options.host_mebibytes || options.scratch_folder ||
      options.model)
    throw Error(Error::Kind::BadArgument, "Runtime: StarPU is running already, so it takes no options",
                "options");
}

StarpuInstance::StarpuInstance(const RuntimeOptions& options, const Cluster* cluster)
    : is_joined_(!platform::is_simulated() && starpu_is_initialized() != 0) {
  try {
    if (cluster == nullptr) {
      start(options, {});
      return;
    }
    const Allotment allotment = allot(*cluster);
    // One rank of a machine measures it, and the others read its files.
    const bool is_first = cluster->neighbours().front() == cluster->network().rank();
    for (const bool turn_of_first : {true, false}) {
      cluster->together([&] {
        if (is_first == turn_of_first) start(options, allotment);
      });
    }
  } catch (...) {
    stop();
    throw;
  }
  Settings settings;
  settings.prefer("STARPU_MPI_NOBIND", "1");
  network_ = &cluster->network();
  network_->start_transfers();
  idle_hook_ = starpu_idle_hook_register(give_way, nullptr);
}

void StarpuInstance::start(const RuntimeOptions& options, const Allotment& allotment) {
  if (is_joined_) refuse_options(options);
  if (options.model) model_ = std::make_unique<Model>(Model::read(*options.model));
  Settings settings;
  const std::shared_ptr<void> description = platform::describe(settings, options, model_.get());
  if (!is_joined_) choose(settings, options, allotment);
  if (options.scratch_folder)
    disk_ = std::make_unique<ScratchDisk>(*options.scratch_folder, Index{*options.host_mebibytes} << 20);
  // StarPU counts its users, and stops with the last.
  if (const int status = starpu_init(nullptr); status != 0)
    throw Error(Error::Kind::Unavailable,
                fmt::format("Runtime: StarPU did not start: {}", std::strerror(-status)));
  is_running_ = true;
  if (starpu_cpu_worker_get_count() == 0)
    throw Error(Error::Kind::Unavailable,
                "Runtime: StarPU has no CPU worker. Set cpu_workers or STARPU_NCPU.");
  if (disk_) disk_->attach();
}

void StarpuInstance::stop() {
  if (!std::exchange(is_running_, false)) return;
  set_asleep(false);
  if (!is_joined_) starpu_task_wait_for_all();
  if (network_ != nullptr) {
    starpu_idle_hook_deregister(idle_hook_);
    network_->stop_transfers();
  }
  starpu_shutdown();
}

void StarpuInstance::set_asleep(bool is_asleep) {
  if (is_joined_ || is_asleep == is_asleep_) return;
  is_asleep_ = is_asleep;
  is_asleep ? starpu_pause() : starpu_resume();
}

}  // namespace basalt::tile
