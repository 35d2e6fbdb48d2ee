#include "tile/runtime/launcher.hpp"

#include <basalt/error.hpp>

#include <fmt/core.h>
#include <starpu.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "tile/kernels/entries.hpp"

namespace basalt::tile {
namespace {

thread_local bool in_task = false;

struct Parcel {
  Job job;
  Parties parties;
};

Parcel& parcel_of(const starpu_task* task) { return *static_cast<Parcel*>(task->cl_arg); }

/// Notes the first exception that the job's own code throws.
template <class Function>
void guard(Job& job, const Function& function) noexcept {
  const bool was_in_task = std::exchange(in_task, true);
  try {
    function();
  } catch (...) {
    if (!job.thrown) job.thrown = std::current_exception();
  }
  in_task = was_in_task;
}

std::vector<std::vector<Block>> blocks_of(const Job& job, void** buffers) {
  std::vector<std::vector<Block>> arrived;
  for (const Job::Argument& argument : job.arguments) {
    std::vector<Block>& blocks = arrived.emplace_back();
    for (const Job::Part& piece : argument.parts) {
      const auto& tile = *static_cast<const starpu_matrix_interface*>(buffers[piece.buffer]);
      const std::uintptr_t address = tile.ptr + (piece.down + piece.across * tile.ld) * tile.elemsize;
      blocks.emplace_back(piece.window, std::bit_cast<void*>(address), tile.ld);
    }
  }
  return arrived;
}

void run(void** buffers, void* untyped) {
  auto& [job, parties] = *static_cast<Parcel*>(untyped);
  StarpuWorker& worker = parties.workers[starpu_worker_get_id()];
  std::vector<std::vector<Block>> arrived;
  guard(job, [&] {
    arrived = blocks_of(job, buffers);
    worker.run([&] { job.body(worker, arrived); });
  });
  if (!job.thrown) return;
  // Later tasks still run, and carry the NaN into all that depends on this one.
  guard(job, [&] {
    worker.run([&] {
      for (std::size_t i = 0; i < arrived.size(); ++i) {
        if (!job.arguments[i].is_written) continue;
        for (const Block& block : arrived[i]) spoil(worker, block);
      }
    });
  });
}

void complete(void* untyped) {
  std::unique_ptr<Parcel> parcel(static_cast<Parcel*>(untyped));
  if (parcel->job.on_completion) guard(parcel->job, parcel->job.on_completion);
  const Parties parties = std::move(parcel->parties);
  if (parties.record) guard(parcel->job, parties.record);
  ++parties.counters.tasks_done;
  parties.counters.flops_done += parcel->job.flops;
  const std::exception_ptr thrown = parcel->job.thrown;
  // The task's arguments end before the wait does.
  starpu_task_get_current()->name = nullptr;
  parcel.reset();
  parties.bout.retire(parties.ticket, thrown);
}

int can_execute(unsigned worker, starpu_task* task, unsigned /*implementation*/) {
  const Parcel& parcel = parcel_of(task);
  return static_cast<int>(parcel.job.has_own_worker ||
                          parcel.job.placement.admits(parcel.parties.workers[worker]));
}

double microseconds(starpu_task* task, starpu_perfmodel_arch* architecture, unsigned /*implementation*/) {
  const Job& job = parcel_of(task).job;
  return 1e6 * (architecture->devices[0].type == STARPU_CUDA_WORKER ? job.gpu_seconds : job.cpu_seconds);
}

starpu_data_access_mode mode_of(Access access) {
  if (access == Access::Read) return STARPU_R;
  return access == Access::Write ? STARPU_W : STARPU_RW;
}

/// StarPU frees these with the task.
template <class T>
T* allocate(std::size_t count) {
  void* const memory = std::calloc(count, sizeof(T));
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<T*>(memory);
}

/// One serves all tasks. StarPU refers to it and its model for as long as it runs.
starpu_codelet& codelet() {
  static starpu_perfmodel model{};
  static starpu_codelet all = [] {
    model.type = STARPU_PER_ARCH;
    model.arch_cost_function = microseconds;
    model.symbol = "basalt";
    starpu_codelet made;
    starpu_codelet_init(&made);
    made.name = "basalt";
    made.model = &model;
    made.nbuffers = STARPU_VARIABLE_NBUFFERS;
    made.can_execute = can_execute;
    made.cpu_funcs[0] = made.cuda_funcs[0] = run;
    made.cuda_flags[0] = STARPU_CUDA_ASYNC;
    return made;
  }();
  return all;
}

}  // namespace

bool is_in_task() { return in_task; }

void start_job(Parties parties, Job job, std::span<const TileUse> tiles, const TaskOptions& options) {
  Bout& bout = parties.bout;
  ++parties.counters.tasks;
  auto parcel = std::make_unique<Parcel>(std::move(job), std::move(parties));
  std::unique_ptr<starpu_task, decltype(&starpu_task_destroy)> task(starpu_task_create(),
                                                                    starpu_task_destroy);
  task->cl = &codelet();
  task->name = parcel->job.name.c_str();
  task->nbuffers = static_cast<int>(tiles.size());
  if (tiles.size() > STARPU_NMAXBUFS) {
    task->dyn_handles = allocate<Handle>(tiles.size());
    task->dyn_modes = allocate<starpu_data_access_mode>(tiles.size());
  }
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    (task->dyn_handles == nullptr ? task->handles : task->dyn_handles)[i] = tiles[i].handle;
    (task->dyn_modes == nullptr ? task->modes : task->dyn_modes)[i] = mode_of(tiles[i].access);
  }
  task->priority =
      std::clamp(options.priority, starpu_sched_get_min_priority(), starpu_sched_get_max_priority());
  task->execute_on_a_specific_worker = options.worker.has_value();
  task->workerid = options.worker.value_or(0);
  task->cl_arg = task->callback_arg = parcel.get();
  task->callback_func = complete;

  bout.admit();
  if (const int status = starpu_task_submit(task.get()); status != 0) {
    bout.retire({}, nullptr);
    throw Error(Error::Kind::Unavailable,
                fmt::format("{}: StarPU refused the task: {}", parcel->job.name, std::strerror(-status)));
  }
  std::ignore = task.release();
  std::ignore = parcel.release();
}

}  // namespace basalt::tile
