// The dense solves by the tile library, with the arguments of the batched ones for a batch of one.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/variants.hpp>
#include <basalt/views.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace basalt::cli {

struct TileOptions {
  /// 0 leaves the tiles to the library.
  Index side = 0;
  bool prints_profile = false;
  std::optional<std::string> timeline_path{};
  std::optional<std::string> graph_path{};
};

class Tiles {
 public:
  /// Starts the runtime, with GPUs only for CUDA. In an MPI job, the ranks after the first do as that one
  /// says until it is done, and then get null.
  static std::unique_ptr<Tiles> start(DeviceKind device, const TileOptions& options);

  Tiles() = default;
  Tiles(const Tiles&) = delete;
  Tiles& operator=(const Tiles&) = delete;
  virtual ~Tiles() = default;

  /// Fails if the runtime cannot work on the device.
  virtual void check_workers() const = 0;

  /// `routine` is Posv, Gesv or Gels.
  virtual Info solve(Routine routine, const MatrixBatch<double>& a, const MatrixBatch<double>& b) = 0;
  virtual Info solve(Routine routine, const MatrixBatch<std::complex<double>>& a,
                     const MatrixBatch<std::complex<double>>& b) = 0;

  /// Of the last solve, as far as the options ask for it.
  virtual void write_profile() const = 0;
};

}  // namespace basalt::cli
