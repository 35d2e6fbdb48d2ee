#include <basalt/tile/runtime.hpp>

#include "tile/runtime/engine.hpp"
#include "tile/runtime/on_its_own.hpp"
#include "tile/runtime/settings.hpp"

namespace basalt::tile {

Runtime::Runtime(const RuntimeOptions& options) : engine_(Engine::share_for_runtime(options)) {
  engine_->enter();
}

Runtime::~Runtime() {
  engine_->drain(engine_->shared_bout(), Cluster::Purpose::End);
  engine_->leave();
}

void Runtime::wait() const { engine_->finish(engine_->shared_bout()); }

std::vector<DeviceKind> Runtime::workers() const {
  std::vector<DeviceKind> kinds;
  for (const StarpuWorker& worker : engine_->workers()) kinds.push_back(worker.kind());
  return kinds;
}

std::string Runtime::idle_hardware() const { return describe_idle_hardware(); }

int Runtime::rank() const { return engine_->rank(); }

int Runtime::ranks() const { return engine_->machine().ranks; }

Statistics Runtime::statistics() const {
  const Counters& counters = engine_->counters();
  return {counters.tasks, counters.tasks_done, counters.flops_done, counters.tiles_registered,
          counters.bytes_sent};
}

void Runtime::start_profile() const { engine_->start_profile(); }

Profile Runtime::finish_profile() const { return engine_->finish_profile(); }

void run_on_its_own(const std::function<void()>& submit_tasks) {
  const std::shared_ptr<Engine> engine = Engine::share_lasting();
  Bout bout;
  Engine::own_bout = &bout;
  try {
    submit_tasks();
  } catch (...) {
    Engine::own_bout = nullptr;
    engine->drain(bout);
    throw;
  }
  Engine::own_bout = nullptr;
  engine->finish(bout);
}

}  // namespace basalt::tile
