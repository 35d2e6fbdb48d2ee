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

void check(const detail::Submission& submission, const TaskOptions& options, int ranks) {
  if (options.rank && (*options.rank < 0 || *options.rank >= ranks))
    refuse(submission.name, "rank", *options.rank, fmt::format("be from 0 to {}", ranks - 1));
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
  check(submission, options, machine().ranks);
  Bout& bout = own_bout == nullptr ? shared_bout_ : *own_bout;
  Distributor* const ranks = distributor();
  // A pending task takes some kilobytes, which StarPU's limit on memory does not count.
  bout.await_room(has_disk() ? 2'000 : 20'000);
  if (ranks != nullptr) ranks->await_room();
  const auto held = lock();
  begin(bout);
  hold(bout, submission);
  const std::vector<Piece> pieces = pieces_of(submission);
  for (const Piece& piece : pieces) {
    if (!piece.storage->home())
      check_fits(submission.name, piece.storage->bytes_of_tile(piece.tile), machine());
  }
  const Ticket ticket = bout.issue();
  if (ranks == nullptr) {
    launch(bout, ticket, submission, pieces, options);
  } else {
    // Ranks that have lost step might otherwise fill up with transfers before they came to a wait.
    constexpr Index between_checks = 4096;
    if (ticket.number % between_checks == between_checks - 1)
      cluster_->check_in_step(Cluster::Purpose::Submit, ranks->digest());
    ranks->route(pieces, options,
                 [&](Index bytes) { launch_or_fail(bout, ticket, submission, pieces, options, bytes); });
  }
  if (recorder_ && own_bout == nullptr) recorder_->note_order(ticket.number, pieces);
}

void Engine::follow_stream(Bout& bout, const std::shared_ptr<Storage>& storage) {
  // Tiles also leave for other ranks, which no task comes before.
  if (cluster() != nullptr) return gpu::finish(storage->home()->stream, *storage->gpu());
  gpu::Fence fence = gpu::fence_after(storage->home()->stream, *storage->gpu());
  if (!fence) return;
  detail::Submission following{
      .name = "follow the caller's stream",
      .has_cuda_body = true,
      .operands = {{Matrix<>(storage, storage->whole()), Access::Update, true, {}}},
      .body = [fence = std::move(fence)](Worker& worker, detail::Arrived) { fence(worker.stream()); }};
  launch(bout, bout.issue(), following, pieces_of(following), {});
}

/// Left to itself, StarPU keeps most tasks on the few GPUs that have their inputs. So tiles are dealt out,
/// and a task goes to the GPU of its largest output. A rank's share of such a grid would fall to a few of its
/// GPUs.
std::optional<int> Engine::gpu_for(std::span<const Piece> pieces) const {
  if (machine_.gpus < 2 || cluster() != nullptr) return std::nullopt;
  const auto weight = [&](const Piece& piece) {
    const bool is_dealt = piece.access != Access::Read && piece.storage->tiles() >= machine_.gpus;
    return is_dealt ? piece.storage->bytes_of_tile(piece.tile) : 0;
  };
  const auto output = std::ranges::max_element(pieces, {}, weight);
  if (output == pieces.end() || weight(*output) == 0) return std::nullopt;
  return gpu_devices_[output->storage->place_among(machine_.gpus, output->tile)];
}

/// StarPU fetches only for tasks that are ready, so the link would carry what is ready first, not what is
/// needed first. With several GPUs, an input may be needed on any of them.
void Engine::send_ahead(std::span<const Handle> tiles, int priority) {
  if (machine_.gpus != 1) return;
  const auto worker = std::ranges::find(workers_, DeviceKind::Cuda, &StarpuWorker::kind);
  for (Handle tile : tiles) {
    bytes_sent_ahead_ += starpu_data_get_size(tile);
    // That is half of the GPU's memory.
    if (bytes_sent_ahead_ > Machine::tasks_on_a_gpu / 2 * machine_.gpu_task_bytes) return;
    starpu_data_prefetch_on_node_prio(tile, starpu_worker_get_memory_node(worker->number()), 1, priority);
  }
}

Storage::Slot& Engine::registered(Storage& storage, Index tile) {
  if (!storage.is_registered(tile)) ++counters_.tiles_registered;
  return storage.slot(tile, node_of(storage), own_bout == nullptr);
}

void Engine::launch(Bout& bout, Ticket ticket, detail::Submission& submission, std::span<const Piece> pieces,
                    const TaskOptions& options, Index bytes_received) {
  if (options.worker) check_worker(submission, workers_, *options.worker);
  Job job{submission.name, std::move(submission.body), options.on_completion};
  job.placement.is_critical = options.is_critical;
  job.has_own_worker = options.worker.has_value();
  for (const detail::Operand& operand : submission.operands)
    job.arguments.push_back({{}, operand.access != Access::Read});
  Load load = load_of(submission);
  std::vector<TileUse> uses;
  std::vector<Storage::Slot*> written;
  std::vector<Handle> arriving;
  for (const Piece& piece : pieces) {
    Storage& storage = *piece.storage;
    const Window tile = storage.window_of(piece.tile);
    const bool is_new = !storage.is_registered(piece.tile);
    Storage::Slot& slot = registered(storage, piece.tile);
    if (!storage.has_entries(piece.tile) && piece.access != Access::Write) {
      detail::Submission zeros =
          clearing(Matrix<>(submission.operands[piece.operand].matrix.storage(), tile));
      launch(bout, ticket, zeros, pieces_of(zeros),
             {.priority = options.priority, .is_critical = options.is_critical});
    }
    if (piece.access != Access::Read) written.push_back(&slot);
    if (is_new && storage.home() && !storage.gpu() && piece.access != Access::Write)
      arriving.push_back(slot.handle);
    const auto [rows, columns] = stored_ranges(piece.window);
    const std::size_t distinct = uses.size();
    job.arguments[piece.operand].parts.push_back({piece.window, add_use(uses, {slot.handle, piece.access}),
                                                  rows.first - tile.rows.first,
                                                  columns.first - tile.columns.first});
    if (uses.size() == distinct) continue;
    load.travelling_bytes += travelling_bytes_of(storage, tile);
    if (!storage.home()) load.allocated_bytes += storage.bytes_of_tile(piece.tile);
  }
  plan(job, submission, load, machine_, gpu_speed_, starpu_.model());
  if (!job.placement.device) job.placement.device = gpu_for(pieces);
  if (!job.placement.on_cpu && !job.has_own_worker) send_ahead(arriving, options.priority);
  Parties parties{workers_, bout, ticket, counters_, {}};
  if (recorder_ && &bout == &shared_bout_) {
    parties.record = std::bind_front(&Recorder::note_completion, recorder_.get(), ticket.number,
                                     Profile::Task{.name = job.name,
                                                   .flops = load.flops,
                                                   .bytes_received = bytes_received,
                                                   .shapes = load.shapes,
                                                   .element = load.element});
  }
  start_job(std::move(parties), std::move(job), uses, options);
  for (Storage::Slot* slot : written) slot->has_entries = slot->is_written = true;
}

/// The other ranks have gone on, so they hear of a refusal at the wait, and its outputs must still reach
/// them.
void Engine::launch_or_fail(Bout& bout, Ticket ticket, detail::Submission& submission,
                            std::span<const Piece> pieces, const TaskOptions& options, Index bytes_received) {
  try {
    launch(bout, ticket, submission, pieces, options, bytes_received);
  } catch (const Error&) {
    detail::Submission failing{.name = submission.name,
                               .has_cpu_body = true,
                               .operands = submission.operands,
                               .body = [refusal = std::current_exception()](Worker&, detail::Arrived) {
                                 std::rethrow_exception(refusal);
                               }};
    // One tile at a time, since their sum may be what was refused.
    for (const Piece& piece : pieces) {
      if (piece.access == Access::Read && piece.storage->has_entries(piece.tile)) continue;
      detail::Submission again = failing;
      launch(bout, ticket, again, {&piece, 1}, {});
    }
    launch(bout, ticket, failing, {}, {.on_completion = options.on_completion});
  }
}

}  // namespace basalt::tile
