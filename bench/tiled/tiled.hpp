// Cases of one large matrix, which go to the tile library.
#pragma once

#include <basalt/tile/runtime.hpp>

#include <memory>

#include "benchmark.hpp"
#include "workload.hpp"

namespace basalt::bench {

/// Whether the routine's name ends in "_host", or the case is one matrix of 2^22 entries or more.
bool is_tiled(const Case& row);

/// Starts the runtime with the first workload, and keeps it.
class TiledCases {
 public:
  explicit TiledCases(Options options) : options_(std::move(options)) {}

  /// Starts it now, on one GPU at most, as tuned tiles are used. Returns its number of CPU workers.
  int start_for_tuning();
  std::unique_ptr<Workload> make_workload(Rig& rig, const Case& row);

 private:
  void start(std::optional<int> gpus);

  Options options_;
  std::shared_ptr<tile::Runtime> runtime_;
  /// For arrays that begin and end on the host while a GPU works on them.
  std::unique_ptr<Rig> host_rig_;
};

}  // namespace basalt::bench
