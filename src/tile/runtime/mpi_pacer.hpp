// StarPU-MPI's thread polls without a pause while transfers are pending, which takes half of a worker's core.
// Only a transfer's callback runs on that thread, so a rank keeps sending a byte to itself, and rests there.
#pragma once

#include <mpi.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "tile/runtime/handle.hpp"

namespace basalt::tile {

/// Lives while StarPU-MPI runs.
class Pacer {
 public:
  Pacer(MPI_Comm communicator, int rank);
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;
  /// No transfer may be pending.
  ~Pacer();

  void note_start();
  void note_end();

 private:
  using Clock = std::chrono::steady_clock;

  void beat();
  void end_beat();
  void await_silence();

  MPI_Comm communicator_;
  int rank_;
  std::array<char, 2> bytes_{};
  std::array<Handle, 2> ends_{};
  /// Of this beat. Only the polling thread changes it.
  int ends_done_ = 0;

  std::mutex mutex_;
  std::condition_variable fell_silent_;
  long pending_ = 0;
  bool is_beating_ = false;
  Clock::time_point last_end_;
};

}  // namespace basalt::tile
