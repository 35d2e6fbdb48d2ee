#include <utility>

#include "message.hpp"
#include "tiles.hpp"

namespace basalt::cli {

Tiles::Tiles(Queue queue, Index side) : queue_(std::move(queue)), side_(side) {
  fail("--tiled is not available: this build has no tile library, which needs StarPU");
}

template <class T>
void Tiles::solve(Routine /*routine*/, const MatrixBatch<T>& /*a*/, const MatrixBatch<T>& /*b*/,
                  std::span<Info> /*info*/) const {
  std::unreachable();
}

template void Tiles::solve(Routine, const MatrixBatch<double>&, const MatrixBatch<double>&,
                           std::span<Info>) const;
template void Tiles::solve(Routine, const MatrixBatch<std::complex<double>>&,
                           const MatrixBatch<std::complex<double>>&, std::span<Info>) const;

}  // namespace basalt::cli
