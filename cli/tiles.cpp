#include "tiles.hpp"

#include <basalt/buffer.hpp>
#include <basalt/tile/algorithms.hpp>

#include <algorithm>
#include <limits>

#include "message.hpp"

namespace basalt::cli {

Tiles::Tiles(Queue queue, Index side)
    : queue_(std::move(queue)), side_(std::min<Index>(side, std::numeric_limits<int>::max())) {
  const bool wants_gpu = queue_.device().kind == DeviceKind::Cuda;
  if (queue_.device().kind == DeviceKind::OpenMp) fail("--tiled runs on --device cpu or cuda");
  runtime_ = std::make_shared<tile::Runtime>(
      tile::RuntimeOptions{.gpus = wants_gpu ? std::nullopt : std::optional(0)});
  const std::string idle = runtime_->idle_hardware();
  if (wants_gpu && !std::ranges::contains(runtime_->workers(), DeviceKind::Cuda))
    fail("--tiled has no worker on a GPU{}{}", idle.empty() ? "" : ": ", idle);
  if (!idle.empty()) fmt::print(stderr, "basalt: note: {}\n", idle);
}

template <class T>
void Tiles::solve(Routine routine, const MatrixBatch<T>& a, const MatrixBatch<T>& b,
                  std::span<Info> info) const {
  const auto wrap = [&](const MatrixBatch<T>& array) {
    return tile::Matrix<T>::wrap(array.members.first, array.rows, array.columns, array.ld,
                                 {.tile = {side_, side_}});
  };
  Info outcome = 0;
  try {
    if (routine == Routine::Posv) tile::posv(wrap(a).hermitian(Uplo::Lower), wrap(b));
    if (routine == Routine::Gesv) tile::gesv(wrap(a), tile::Matrix<Pivot>(a.rows, 1), wrap(b));
    if (routine == Routine::Gels) tile::gels(wrap(a), wrap(b));
    runtime_->wait();
  } catch (const tile::Failure& failure) {
    outcome = failure.info();
  } catch (...) {
    // The arrays must outlast the tasks that were submitted.
    runtime_->wait();
    throw;
  }
  copy(queue_, &outcome, info.data(), 1);
  queue_.sync();
}

template void Tiles::solve(Routine, const MatrixBatch<double>&, const MatrixBatch<double>&,
                           std::span<Info>) const;
template void Tiles::solve(Routine, const MatrixBatch<std::complex<double>>&,
                           const MatrixBatch<std::complex<double>>&, std::span<Info>) const;

}  // namespace basalt::cli
