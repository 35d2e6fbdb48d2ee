// Whether tasks may take a caller's matrix, and what holds it until the wait.
#include <starpu.h>

#include <algorithm>

#include "core/misuse.hpp"
#include "cpu/host.hpp"
#include "tile/runtime/engine.hpp"
#include "tile/runtime/platform.hpp"

namespace basalt::tile {
namespace {

std::string describe(const Matrix<>& view) {
  const Window& window = view.window();
  const bool is_general = window.structure == Structure::General;
  return fmt::format("{} x {} entries from ({}, {}){}{} of {}", view.rows(), view.columns(),
                     window.rows.first, window.columns.first, window.is_transposed ? ", transposed," : "",
                     is_general ? "" : fmt::format(", in triangle {},", static_cast<char>(window.uplo)),
                     view.storage()->description());
}

void check_memory(Index bytes) {
  if (const auto memory = static_cast<Index>(cpu::memory_bytes()); bytes > memory) {
    throw Error(Error::Kind::OutOfMemory,
                fmt::format("Matrix: its tiles on one machine need {:.3g} GB, but that has {:.3g}",
                            static_cast<double>(bytes) / 1e9, static_cast<double>(memory) / 1e9));
  }
}

}  // namespace

void Engine::check_matrix(std::string_view routine, const Matrix<>& matrix, bool writes,
                          const std::function<void()>& more_checks) {
  const auto held = lock();
  Storage& storage = *matrix.storage();
  const auto check_here = [&] {
    storage.join(rank(), machine().ranks);
    if (more_checks) more_checks();
    if (storage.home() && !matrix.empty()) check_array(routine, storage, writes);
    if (storage.home() || !storage.is_untouched() || platform::is_simulated()) return;
    if (has_disk()) return starpu_.disk()->check_room(storage.bytes());
    check_memory(cluster() == nullptr ? storage.bytes() : storage.bytes_on(cluster_->neighbours()));
  };
  if (cluster() == nullptr) return check_here();
  cluster_->together(check_here);
  cluster_->check_alike(routine, "matrix", describe(matrix));
  if (storage.common_number() == 0) storage.set_common_number(++matrices_agreed_);
}

// StarPU orders tasks by tile, so it would miss what two matrices on one array do to each other.
void Engine::check_array(std::string_view routine, const Storage& storage, bool writes) const {
  std::ignore = node_of(storage);
  for (Bout* open : open_bouts_) {
    for (const Bout::Held& other : open->arrays()) {
      if (other.storage.get() == &storage || !(writes || other.is_written) ||
          !storage.home()->overlaps(*other.storage->home()))
        continue;
      throw Error(Error::Kind::BadArgument,
                  fmt::format("{}: two matrices wrap the same entries, and one is written. Use views of one "
                              "matrix, or wait in between.",
                              routine));
    }
  }
}

void Engine::hold(Bout& bout, const detail::Submission& submission) {
  Distributor* const ranks = distributor();
  for (const detail::Operand& operand : submission.operands) {
    const std::shared_ptr<Storage>& storage = operand.matrix.storage();
    if (storage->is_temporary()) {
      // QR's factors can outlive the runtime that made them.
      storage->join(rank(), machine().ranks);
      continue;
    }
    const bool writes = operand.access != Access::Read;
    const auto found = std::ranges::find(bout.arrays(), storage, &Bout::Held::storage);
    const bool is_held = found != bout.arrays().end();
    const bool is_known = storage->home()    ? is_held && (found->is_written || !writes)
                          : ranks != nullptr ? ranks->has_met(*storage)
                                             : storage->has_joined(0, 1) && !storage->is_untouched();
    if (is_known) continue;
    check_matrix(submission.name, operand.matrix, writes, {});
    if (ranks != nullptr) ranks->meet(storage);
    if (is_held) {
      found->is_written = true;
    } else if (storage->home()) {
      if (storage->gpu()) follow_stream(bout, storage);
      bout.arrays().push_back({storage, writes});
    }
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

}  // namespace basalt::tile
