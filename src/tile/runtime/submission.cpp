// From a task's matrices to the tiles that StarPU tracks.
#include <starpu.h>

#include <algorithm>

#include "core/misuse.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/entries.hpp"
#include "tile/runtime/engine.hpp"
#include "tile/runtime/gpu.hpp"
#include "tile/runtime/launcher.hpp"
#include "tile/runtime/planning.hpp"

namespace basalt::tile {
namespace {

void check(const detail::Submission& submission) {
  for (int number = 1; const detail::Operand& operand : submission.operands) {
    const Matrix<>& matrix = operand.matrix;
    const auto require = [&](bool holds, std::string_view rule) {
      if (!holds)
        throw Error(Error::Kind::BadArgument,
                    fmt::format("{}: matrix {} must {}", submission.name, number, rule));
    };
    require(matrix.storage() != nullptr, "not have been moved from");
    const std::optional<Home>& home = matrix.storage()->home();
    require(operand.access == Access::Read || !home || home->is_writable, "not wrap a const array");
    require(operand.is_list || is_one_tile(matrix), "have entries of exactly one tile");
    require(!matrix.empty(), "not be empty");
    require(!operand.is_list || matrix.structure() == Structure::General, "have no structure");
    if (operand.element) {
      require(matrix.element() == operand.element, "have the parameter's type");
      require(!matrix.window().is_transposed && !matrix.window().is_conjugated,
              "not be transposed or conjugated");
    }
    ++number;
  }
}

void check_worker(const detail::Submission& submission, const std::deque<StarpuWorker>& workers, int number) {
  if (number < 0 || number >= std::ssize(workers))
    refuse(submission.name, "worker", number, fmt::format("be from 0 to {}", workers.size() - 1));
  const StarpuWorker& worker = workers[number];
  if (!worker.is_usable() ||
      !(worker.kind() == DeviceKind::Cuda ? submission.has_cuda_body : submission.has_cpu_body))
    refuse(submission.name, "worker", number, "be of a kind that the task has a body for");
}

detail::Submission clearing(const Matrix<>& tile) {
  return {.name = "clear",
          .has_cpu_body = true,
          .has_cuda_body = true,
          .operands = {{tile, Access::Write, false, {}}},
          .body = [](Worker& worker, detail::Arrived arrived) { fill(worker, 0, 0, arrived[0][0]); }};
}

/// What a tile adds to a task's needs on a GPU. CUDA copies no columns that are 2 GiB apart.
std::size_t travelling_bytes_of(const Storage& storage, const Window& tile) {
  const std::size_t bytes = bytes_of(tile.element);
  if (storage.gpu()) return 0;
  const bool is_too_spread =
      storage.home() && tile.columns.size > 1 && storage.home()->ld * bytes >= std::size_t{1} << 31;
  return is_too_spread ? std::size_t{1} << 40 : bytes * tile.rows.size * tile.columns.size;
}

/// StarPU wants each tile once.
std::size_t add_use(std::vector<TileUse>& uses, TileUse use) {
  const auto found = std::ranges::find(uses, use.handle, &TileUse::handle);
  if (found == uses.end()) {
    uses.push_back(use);
    return uses.size() - 1;
  }
  if (found->access != use.access) found->access = Access::Update;
  return found - uses.begin();
}

}  // namespace

void detail::submit(Submission submission, TaskOptions options) {
  Engine::current()->submit(std::move(submission), std::move(options));
}

void Engine::submit(detail::Submission submission, TaskOptions options) {
  check(submission);
  if (options.worker) check_worker(submission, workers_, *options.worker);
  Bout& bout = own_bout == nullptr ? shared_bout_ : *own_bout;
  bout.await_room();
  const auto held = lock();
  begin(bout);
  hold(bout, submission);
  launch(bout, std::move(submission), std::move(options));
}

// StarPU orders tasks by tile, so it would miss what two matrices on one array do to each other.
void Engine::check_array(std::string_view routine, const Storage& storage, bool writes) const {
  const auto held = lock();
  std::ignore = node_of(storage);
  for (Bout* open : open_bouts_) {
    for (const Bout::Held& other : open->arrays()) {
      if (other.storage.get() == &storage || !(writes || other.is_written) ||
          !storage.overlaps(*other.storage))
        continue;
      throw Error(Error::Kind::BadArgument,
                  fmt::format("{}: two matrices wrap the same entries, and one is written. Use views of one "
                              "matrix, or wait in between.",
                              routine));
    }
  }
}

void Engine::hold(Bout& bout, const detail::Submission& submission) {
  for (const detail::Operand& operand : submission.operands) {
    const std::shared_ptr<Storage>& storage = operand.matrix.storage();
    if (!storage->home()) continue;
    const bool writes = operand.access != Access::Read;
    const auto found = std::ranges::find(bout.arrays(), storage, &Bout::Held::storage);
    if (found != bout.arrays().end() && (found->is_written || !writes)) continue;
    check_array(submission.name, *storage, writes);
    if (found != bout.arrays().end()) {
      found->is_written = true;
    } else {
      if (storage->gpu()) follow_stream(bout, storage);
      bout.arrays().push_back({storage, writes});
    }
  }
}

void Engine::follow_stream(Bout& bout, const std::shared_ptr<Storage>& storage) {
  gpu::Fence fence = gpu::fence_after(storage->home()->stream, *storage->gpu());
  if (!fence) return;
  launch(bout,
         {.name = "follow the caller's stream",
          .has_cuda_body = true,
          .operands = {{Matrix<>(storage, storage->whole()), Access::Update, true, {}}},
          .body = [fence = std::move(fence)](Worker& worker, detail::Arrived) { fence(worker.stream()); }},
         {});
}

/// StarPU fetches only for tasks that are ready, so the link would carry what is ready first, not what is
/// needed first. With several GPUs, it is not yet known where a tile will go.
void Engine::send_ahead(std::span<const Handle> tiles, int priority) {
  if (machine_.gpus != 1) return;
  const auto worker = std::ranges::find(workers_, DeviceKind::Cuda, &StarpuWorker::kind);
  for (Handle tile : tiles) {
    bytes_sent_ahead_ += starpu_data_get_size(tile);
    // That is half of the GPU's memory.
    if (bytes_sent_ahead_ > 5 * machine_.gpu_task_bytes) return;
    starpu_data_prefetch_on_node_prio(tile, starpu_worker_get_memory_node(worker->number()), 1, priority);
  }
}

int Engine::node_of(const Storage& storage) const {
  if (!storage.gpu()) return STARPU_MAIN_RAM;
  for (const StarpuWorker& worker : workers_) {
    if (worker.kind() == DeviceKind::Cuda && worker.device() == storage.gpu())
      return static_cast<int>(starpu_worker_get_memory_node(worker.number()));
  }
  const std::string why = describe_idle_hardware();
  throw Error(Error::Kind::Unavailable,
              fmt::format("a wrapped array is on GPU {}, where the runtime has no worker{}{}", *storage.gpu(),
                          why.empty() ? "" : ": ", why));
}

void Engine::launch(Bout& bout, detail::Submission submission, TaskOptions options) {
  Job job{submission.name, std::move(submission.body), std::move(options.on_completion)};
  job.placement.is_critical = options.is_critical;
  job.has_own_worker = options.worker.has_value();
  std::vector<TileUse> uses;
  std::vector<Storage::Slot*> written;
  std::vector<Handle> arriving;
  std::size_t travelling_bytes = 0;
  for (const detail::Operand& operand : submission.operands) {
    const Matrix<>& matrix = operand.matrix;
    Storage& storage = *matrix.storage();
    Job::Argument& argument =
        job.arguments.emplace_back(std::vector<Job::Piece>(), operand.access != Access::Read);
    for_each_tile(matrix, [&](const Window& window) {
      const auto [rows, columns] = stored_ranges(window);
      const Index i = rows.first / storage.tile().rows;
      const Index j = columns.first / storage.tile().columns;
      const Window tile = storage.window_of(i, j);
      const bool is_new = !storage.is_registered(i, j);
      Storage::Slot& slot = storage.slot(i, j, node_of(storage), own_bout == nullptr);
      const bool is_whole = window.structure == Structure::General && rows.size == tile.rows.size &&
                            columns.size == tile.columns.size;
      const Access access = operand.access == Access::Write && !is_whole ? Access::Update : operand.access;
      if (!slot.has_entries && access != Access::Write) {
        launch(bout, clearing(Matrix<>(matrix.storage(), tile)),
               {.priority = options.priority, .is_critical = options.is_critical});
      }
      if (access != Access::Read) written.push_back(&slot);
      if (is_new && storage.home() && !storage.gpu() && access != Access::Write)
        arriving.push_back(slot.handle);
      const std::size_t distinct = uses.size();
      argument.pieces.push_back({window, add_use(uses, {slot.handle, access}), rows.first - tile.rows.first,
                                 columns.first - tile.columns.first});
      if (uses.size() > distinct) travelling_bytes += travelling_bytes_of(storage, tile);
    });
  }
  plan(job, submission, machine_, gpu_speed_, travelling_bytes);
  if (!job.placement.on_cpu && !job.has_own_worker) send_ahead(arriving, options.priority);
  start_job(workers_, bout, std::move(job), uses, options);
  for (Storage::Slot* slot : written) slot->has_entries = slot->is_written = true;
}

}  // namespace basalt::tile
