// Collects a Profile from StarPU's measurements.
#pragma once

#include <basalt/tile/profile.hpp>

#include <deque>
#include <map>
#include <mutex>
#include <span>

#include "tile/runtime/cluster.hpp"
#include "tile/runtime/pieces.hpp"
#include "tile/runtime/starpu_worker.hpp"

namespace basalt::tile {

class Recorder {
 public:
  /// `bytes_sent` so far, by the rank that they went to.
  explicit Recorder(std::vector<Index> bytes_sent);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Of every submission, whichever rank runs it. Needs the engine's lock.
  void note_order(Index number, std::span<const Piece> pieces);
  /// In a task's completion callback: adds its worker and its times.
  void note_completion(Index number, Profile::Task task);

  /// Collective, if there is a cluster.
  Profile finish(const Cluster* cluster, const std::deque<StarpuWorker>& workers,
                 std::span<const Index> bytes_sent);

 private:
  struct Users {
    std::optional<Index> writer;
    std::vector<Index> readers;
  };

  /// One rank's. Its tasks are as they completed, and `numbers` are of their submissions.
  struct Part {
    Profile profile;
    std::vector<Index> numbers;
  };

  void add_workers_and_links(int rank, const std::deque<StarpuWorker>& workers,
                             std::span<const Index> bytes_sent);
  [[nodiscard]] Profile merged(std::vector<Part> parts) const;

  int former_status_;
  double start_;
  std::vector<Index> bytes_sent_before_;
  /// By the storage's serial number and the tile.
  std::map<std::pair<Index, Index>, Users> users_;
  /// By the numbers of submissions.
  std::map<Index, std::vector<Index>> predecessors_;
  std::mutex mutex_;
  Part own_;
};

}  // namespace basalt::tile
