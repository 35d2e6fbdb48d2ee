#include "tile/runtime/engine.hpp"

#include <basalt/error.hpp>

#include <starpu.h>
#include <unistd.h>

#include <algorithm>

#include "tile/runtime/gpu.hpp"
#include "tile/runtime/launcher.hpp"
#include "tile/runtime/platform.hpp"
#include "tile/runtime/wire.hpp"

namespace basalt::tile {
namespace {

/// Never destroyed: at exit, CUDA may be gone before it.
struct Process {
  std::recursive_mutex mutex;
  /// Until its destructor is done, when `shared` has already expired.
  Engine* running = nullptr;
  /// Of the running one.
  std::atomic<pid_t> owner = 0;
  std::weak_ptr<Engine> shared;
  std::shared_ptr<Engine> lasting;
  std::condition_variable_any has_stopped;
};

Process& process() {
  static auto* const state = new Process;
  return *state;
}

void check_caller() {
  if (is_in_task()) throw Error(Error::Kind::BadArgument, "a task cannot submit tasks or wait for them");
  if (process().owner != 0 && process().owner != getpid())
    throw Error(Error::Kind::Unavailable,
                "StarPU was running when this process was forked, and its workers are gone");
}

Machine least_of_all(const Cluster& cluster, Machine least) {
  for (const std::string& message : cluster.exchange(Cluster::Purpose::Start, to_wire(least))) {
    Machine other;
    from_wire(message, other);
    least = {std::min(least.cpu_workers, other.cpu_workers), std::min(least.gpus, other.gpus),
             std::min(least.gpu_task_bytes, other.gpu_task_bytes),
             std::min(least.host_task_bytes, other.host_task_bytes), cluster.network().size()};
  }
  return least;
}

}  // namespace

thread_local Bout* Engine::own_bout = nullptr;

std::unique_lock<std::recursive_mutex> Engine::lock() { return std::unique_lock(process().mutex); }

std::shared_ptr<Engine> Engine::share_for_runtime(const RuntimeOptions& options) {
  check_caller();
  if (const auto held = lock(); process().lasting.use_count() == 1) process().lasting.reset();
  return share(options);
}

std::shared_ptr<Engine> Engine::share(const RuntimeOptions& options) {
  check_caller();
  Process& state = process();
  auto held = lock();
  std::shared_ptr<Engine> engine;
  state.has_stopped.wait(held, [&] { return (engine = state.shared.lock()) || state.running == nullptr; });
  if (engine) {
    refuse_options(options);
    return engine;
  }
  engine = std::make_shared<Engine>(options);
  state.running = engine.get();
  state.owner = getpid();
  state.shared = engine;
  return engine;
}

std::shared_ptr<Engine> Engine::share_lasting() {
  std::shared_ptr<Engine> engine = share({});
  const auto held = lock();
  if (engine.use_count() == 1 && !engine->starpu_.is_joined()) process().lasting = engine;
  return engine;
}

std::shared_ptr<Engine> Engine::find() {
  const auto held = lock();
  std::shared_ptr<Engine> engine = process().shared.lock();
  return engine && (engine->runtimes_ > 0 || own_bout != nullptr) ? engine : nullptr;
}

std::shared_ptr<Engine> Engine::current() {
  check_caller();
  std::shared_ptr<Engine> engine = find();
  if (!engine) throw Error(Error::Kind::Unavailable, "tile matrices need a basalt::tile::Runtime");
  return engine;
}

Machine current_machine() { return Engine::current()->machine(); }

bool has_other_ranks() {
  const std::shared_ptr<Engine> engine = Engine::find();
  return engine && engine->cluster() != nullptr;
}

Engine::Engine(const RuntimeOptions& options)
    : cluster_(options.network && options.network->size() > 1 ? std::make_unique<Cluster>(options.network)
                                                              : nullptr),
      starpu_(options, cluster_.get()) {
  survey_workers(options);
  if (cluster_) {
    common_machine_ = least_of_all(*cluster_, machine_);
    distributor_ = std::make_unique<Distributor>(cluster_->network(), shared_bout_, counters_,
                                                 std::bind_front(&Engine::registered, this));
  }
  starpu_.set_asleep(true);
}

void Engine::survey_workers(const RuntimeOptions& options) {
  machine_.cpu_workers = static_cast<int>(starpu_cpu_worker_get_count());
  for (int number = 0; std::cmp_less(number, starpu_worker_get_count()); ++number) {
    const StarpuWorker& worker = workers_.emplace_back(number);
    if (worker.kind() != DeviceKind::Cuda || !worker.is_usable() || worker.lane() == Lane::Bulk) continue;
    const std::size_t bytes =
        starpu_memory_get_total(starpu_worker_get_memory_node(number)) / Machine::tasks_on_a_gpu;
    machine_.gpu_task_bytes = ++machine_.gpus == 1 ? bytes : std::min(bytes, machine_.gpu_task_bytes);
    gpu_devices_.push_back(worker.device());
    gpu_speed_ = gpu::speed_of(worker.device());
  }
  // Workers that each held part of their tiles could otherwise wait for each other's memory.
  if (options.host_mebibytes)
    machine_.host_task_bytes = (std::size_t{1} << 20) * *options.host_mebibytes / (workers_.size() + 1);
}

Engine::~Engine() {
  const auto held = lock();
  starpu_.set_asleep(false);
  recorder_.reset();
  Storage::withdraw_all_owned();
  workers_.clear();
  starpu_.stop();
  process().running = nullptr;
  process().owner = 0;
  process().has_stopped.notify_all();
}

void Engine::enter() {
  const auto held = lock();
  ++runtimes_;
}

void Engine::leave() {
  const auto held = lock();
  if (--runtimes_ == 0) shared_bout_.forget_failures();
}

void Engine::begin(Bout& bout) {
  open_bouts_.insert(&bout);
  starpu_.set_asleep(false);
  if (!serial_blas_) serial_blas_.emplace();
}

void Engine::finish(Bout& bout) {
  check_caller();
  drain(bout);
  Thrown thrown = bout.take_failure();
  // It may be what made a task fail.
  if (const std::exception_ptr error = has_disk() ? starpu_.disk()->take_error() : nullptr)
    thrown = {-1, error};
  if (&bout == &shared_bout_ && cluster_) thrown.exception = cluster_->earliest(thrown);
  if (thrown.exception) std::rethrow_exception(thrown.exception);
}

void Engine::drain(Bout& bout, Cluster::Purpose purpose) {
  auto held = lock();
  if (&bout == &shared_bout_ && cluster_) {
    cluster_->check_in_step(purpose, distributor_->digest());
    distributor_->wind_up();
  }
  // StarPU selects a GPU to copy from it or free on it.
  const auto callers_device = machine_.gpus > 1 ? gpu::keep_current_device() : nullptr;
  if (machine_.gpus > 0) {
    for (const Bout::Held& array : bout.arrays()) array.storage->send_home_early();
  }
  while (bout.has_tasks()) {
    held.unlock();
    bout.await_tasks();
    held.lock();
  }
  for (const Bout::Held& array : bout.arrays()) array.storage->withdraw();
  bout.arrays().clear();
  open_bouts_.erase(&bout);
  if (open_bouts_.empty()) {
    for (StarpuWorker& worker : workers_) worker.tidy_scratch();
    bytes_sent_ahead_ = 0;
    serial_blas_.reset();
    starpu_.set_asleep(true);
  }
}

void Engine::start_profile() {
  check_caller();
  drain(shared_bout_);
  const auto held = lock();
  recorder_.reset();
  // The ranks start their clocks together.
  if (cluster_) std::ignore = cluster_->exchange(Cluster::Purpose::Profile, {});
  recorder_ = std::make_unique<Recorder>(distributor_ ? distributor_->bytes_sent() : std::vector<Index>());
}

Profile Engine::finish_profile() {
  check_caller();
  drain(shared_bout_);
  const auto held = lock();
  const std::unique_ptr<Recorder> recorder = std::move(recorder_);
  if (!recorder) throw Error(Error::Kind::BadArgument, "finish_profile: no profile was started");
  return recorder->finish(cluster_.get(), workers_,
                          distributor_ ? distributor_->bytes_sent() : std::vector<Index>());
}

}  // namespace basalt::tile
