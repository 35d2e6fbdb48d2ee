// The dense solves by the tile library, with the arguments of the batched ones for a batch of one.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/tile/runtime.hpp>
#include <basalt/variants.hpp>
#include <basalt/views.hpp>

#include <memory>
#include <span>

namespace basalt::cli {

class Tiles {
 public:
  /// Starts the runtime, with GPUs only for a CUDA queue. A `side` of 0 leaves the tiles to the library.
  Tiles(Queue queue, Index side);

  /// `routine` is Posv, Gesv or Gels.
  template <class T>
  void solve(Routine routine, const MatrixBatch<T>& a, const MatrixBatch<T>& b, std::span<Info> info) const;

 private:
  Queue queue_;
  Index side_;
  std::shared_ptr<tile::Runtime> runtime_;
};

}  // namespace basalt::cli
