#include "tile/tile_sizes.hpp"

#include <basalt/tuning.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include "tile/runtime/storage.hpp"

namespace basalt::tile {
namespace {

/// Powers of two keep the cuts of different matrices in step.
Index power_within(double wanted, Index least, Index most) {
  const double bounded =
      std::clamp(wanted, static_cast<double>(least), static_cast<double>(std::max(least, most)));
  return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(bounded)));
}

/// Where the matrix is thinner than a square tile, the tile grows the other way.
Shape stretched(Index side, Shape matrix, Index most) {
  const auto along = [&](Index across) {
    return across >= side
               ? side
               : power_within(static_cast<double>(side * side) / static_cast<double>(across), side, most);
  };
  return {along(matrix.columns), along(matrix.rows)};
}

Shape for_cores(Use use, Shape matrix, int workers, bool is_wrapped) {
  const auto m = static_cast<double>(matrix.rows);
  const auto n = static_cast<double>(matrix.columns);
  // An owned matrix is first filled, and may be factored next, which needs more tiles than a product.
  const int tiles_a_worker = is_wrapped ? 4 : 32;
  if (use == Use::Products)
    return stretched(
        power_within(std::sqrt(m * n / (tiles_a_worker * workers)), 128, is_wrapped ? 1024 : 512), matrix,
        8192);
  if (use == Use::Cholesky) {
    const Index side = power_within(n / (8 * std::sqrt(workers)), 128, 512);
    return {side, side};
  }
  // A panel is on the critical path, so it is narrow. Its tiles are tall, yet stay in a core's cache.
  const Index columns = power_within(n / (8 * std::sqrt(workers)), 64, 256);
  const Index cached_rows = (Index{1} << 18) / std::min(columns, matrix.columns);
  return {power_within(m / (2 * workers), 4 * columns, cached_rows), columns};
}

Shape for_gpus(Use use, Shape matrix, bool is_resident, Index most_entries) {
  const auto order = static_cast<double>(std::min(matrix.rows, matrix.columns));
  const Index widest = power_within(std::sqrt(static_cast<double>(most_entries)), 64, 4096);
  if (use == Use::Products)
    return stretched(std::min(widest, is_resident ? 4096 : power_within(order / 4, 1024, 2048)), matrix,
                     1 << 20);
  if (use == Use::Cholesky && !is_resident) {
    const Index side = std::min(widest, power_within(order / 12, 512, 2048));
    return {side, side};
  }
  // A column of the matrix as one tile makes few tasks, each of which fills the GPU.
  Index columns = 2048;
  if (use == Use::Cholesky || use == Use::Lu) columns = power_within(order / 16, 256, 1024);
  if (use == Use::Qr) columns = power_within(order / 32, 256, 512);
  columns = std::min(columns, widest);
  const Index fitting_rows = most_entries / std::min(columns, matrix.columns);
  return {fitting_rows >= matrix.rows ? matrix.rows
                                      : power_within(static_cast<double>(fitting_rows), columns, matrix.rows),
          columns};
}

/// Tiles travel whole, and are used as rows as well as columns, so they are square.
Shape for_ranks(Use use, Shape matrix, const Machine& machine) {
  const auto order = static_cast<double>(std::min(matrix.rows, matrix.columns));
  const double each_way = std::sqrt(machine.ranks * machine.width());
  const bool has_panels = use == Use::Lu || use == Use::Qr || use == Use::ApplyQ;
  // A matrix that is first filled may be factored next, so products take larger tiles only to keep tasks few.
  const Index most_on_cores = use == Use::Cholesky || (!has_panels && order > 32'768) ? 512 : 256;
  const Index side = machine.gpus > 0 ? power_within(order / (4 * each_way), 512, has_panels ? 1024 : 2048)
                                      : power_within(order / (8 * each_way), 128, most_on_cores);
  const Shape thin = stretched(side, matrix, 1 << 16);
  if (use == Use::Cholesky) return {side, side};
  // A long matrix has panels of many tiles anyway, and is better off with fewer.
  const auto along = [&](Index length, Index across, Index least) {
    const double by_workers = static_cast<double>(length) / (2.0 * machine.ranks * machine.width());
    return length > 16 * across ? power_within(by_workers, side, std::max(least, 4 * side)) : side;
  };
  return {along(matrix.rows, matrix.columns, thin.rows), along(matrix.columns, matrix.rows, thin.columns)};
}

/// With a limit on the host's memory, a task must have room for a whole column of tiles, and three more.
Shape within_limit(Shape tile, Shape matrix, Index most_entries) {
  const auto entries = [&] {
    return (3 * std::min(tile.rows, matrix.rows) + matrix.rows) * std::min(tile.columns, matrix.columns);
  };
  for (; entries() > most_entries && tile.columns > 1; tile.columns /= 2) {
    if (tile.columns > 16) tile.rows = std::max<Index>(tile.rows / 2, 1);
    // A tall matrix gets tiles of a few columns, and would have very many if they were short too.
    if (matrix.rows > 16 * matrix.columns)
      tile.rows = power_within(static_cast<double>(matrix.rows) / 16, 1, most_entries / 4);
  }
  return tile;
}

/// The tuner measures one rank: its cores alone, or one GPU that has the arrays.
std::optional<Variant> tuned(Use use, Shape matrix, const Storage& storage, const Machine& machine) {
  const Element element = storage.whole().element;
  const bool is_measured = machine.ranks == 1 && machine.gpus == (storage.gpu() ? 1 : 0);
  if (!is_measured || use == Use::ApplyQ || element == element_of<Pivot>) return std::nullopt;
  const Routine routine = use == Use::Products   ? Routine::Gemm
                          : use == Use::Cholesky ? Routine::Potrf
                          : use == Use::Lu       ? Routine::Getrf
                                                 : Routine::Geqrf;
  const Queue queue =
      machine.gpus == 0 ? Queue::cpu(machine.cpu_workers) : Queue::cuda(nullptr, storage.gpu().value_or(0));
  return tuned_tiles(queue, routine, static_cast<Precision>(element), matrix.rows, matrix.columns);
}

/// Empty if the tuning has none, or none that this matrix can have.
std::optional<Shape> tuned_tile(Use use, Shape matrix, const Storage& storage, const Machine& machine) {
  const std::optional<Variant> found = tuned(use, matrix, storage, machine);
  if (!found || (storage.whole().structure != Structure::General && found->rows != found->block))
    return std::nullopt;
  const Shape tile{std::min<Index>(found->rows, matrix.rows), std::min<Index>(found->block, matrix.columns)};
  const Index tiles = (matrix.rows / tile.rows + 1) * (matrix.columns / tile.columns + 1);
  if (tiles > Index{1} << 20 || tile.rows * tile.columns > Index{1} << 30) return std::nullopt;
  return tile;
}

Shape fastest_tile(Use use, Shape matrix, const Storage& storage, const Machine& machine) {
  if (const std::optional<Shape> tile = tuned_tile(use, matrix, storage, machine)) return *tile;
  if (machine.ranks > 1) return for_ranks(use, matrix, machine);
  if (machine.gpus == 0) return for_cores(use, matrix, machine.cpu_workers, storage.home().has_value());
  constexpr Index tiles_a_task = 3;
  Index most_entries = Index{1} << 30;
  if (!storage.gpu()) {
    const auto fitting = static_cast<Index>(machine.gpu_task_bytes / bytes_of(storage.whole().element));
    most_entries = std::min(most_entries, fitting / tiles_a_task);
  }
  // Tall tiles would have both triangles take memory.
  const bool is_triangle = storage.whole().structure != Structure::General;
  return for_gpus(is_triangle ? Use::Cholesky : use, matrix, storage.gpu().has_value(), most_entries);
}

}  // namespace

Shape suited_tile(Use use, Shape matrix, const Storage& storage, const Machine& machine) {
  const auto most_entries = static_cast<Index>(machine.host_task_bytes / bytes_of(storage.whole().element));
  return within_limit(fastest_tile(use, matrix, storage, machine), matrix, most_entries);
}

Index tuned_inner_block(const Matrix<>& a) {
  return tuned(Use::Qr, {a.rows(), a.columns()}, *a.storage(), current_machine()).value_or(Variant{}).inner;
}

}  // namespace basalt::tile
