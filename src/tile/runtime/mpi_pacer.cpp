#include "tile/runtime/mpi_pacer.hpp"

#include <starpu_mpi.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <thread>
#include <utility>

namespace basalt::tile {

Pacer::Pacer(MPI_Comm communicator, int rank) : communicator_(communicator), rank_(rank) {
  for (const auto [end, byte] : std::views::zip(ends_, bytes_)) {
    starpu_variable_data_register(&end, STARPU_MAIN_RAM, reinterpret_cast<std::uintptr_t>(&byte), 1);
    starpu_data_set_sequential_consistency_flag(end, 0);
  }
}

// StarPU-MPI 1.3 listens on a new communicator only once it has heard from those it listens to already. A
// tile that was offered before it was wanted leaves it listening, and the next runtime would wait for ever.
// So the last message is always a beat.
Pacer::~Pacer() {
  await_silence();
  note_start();
  note_end();
  await_silence();
  std::ranges::for_each(ends_, starpu_data_unregister);
}

void Pacer::note_start() {
  std::unique_lock lock(mutex_);
  ++pending_;
  if (std::exchange(is_beating_, true)) return;
  last_end_ = Clock::now();
  lock.unlock();
  beat();
}

void Pacer::note_end() {
  const std::scoped_lock lock(mutex_);
  --pending_;
  last_end_ = Clock::now();
}

void Pacer::beat() {
  const auto on_completion = [](void* untyped) {
    auto& self = *static_cast<Pacer*>(untyped);
    if (++self.ends_done_ == 2) self.end_beat();
  };
  starpu_mpi_irecv_detached(ends_[0], rank_, 0, communicator_, on_completion, this);
  // Only so many sends are in flight at a time.
  starpu_mpi_isend_detached_prio(ends_[1], rank_, 0, std::numeric_limits<int>::max(), communicator_,
                                 on_completion, this);
}

// Transfers come in bursts, so the pause grows with the time since the last one.
void Pacer::end_beat() {
  using namespace std::chrono_literals;
  ends_done_ = 0;
  std::unique_lock lock(mutex_);
  if (pending_ == 0) {
    is_beating_ = false;
    fell_silent_.notify_all();
    return;
  }
  const Clock::duration quiet = Clock::now() - last_end_;
  lock.unlock();
  if (starpu_worker_get_count() == 1) {
    // Measured: this is quicker beside one worker, and sleeping beside several.
    std::this_thread::yield();
  } else if (quiet > 100us) {
    std::this_thread::sleep_for(std::min<Clock::duration>(quiet / 4, 200us));
  }
  beat();
}

void Pacer::await_silence() {
  std::unique_lock lock(mutex_);
  fell_silent_.wait(lock, [&] { return !is_beating_; });
}

}  // namespace basalt::tile
