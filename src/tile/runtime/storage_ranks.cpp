// A Storage among several ranks.
#include <algorithm>

#include "core/misuse.hpp"
#include "tile/runtime/storage.hpp"

namespace basalt::tile {
namespace {

std::string describe(const Grid& grid) {
  return fmt::format("a {} x {} grid by {} from rank {}, beginning at ({}, {})", grid.rows, grid.columns,
                     grid.is_column_major ? "columns" : "rows", grid.first_rank, grid.first_row,
                     grid.first_column);
}

void check_grid(const Grid& grid, int ranks) {
  const auto is_below = [](Index value, Index end) { return 0 <= value && value < end; };
  if (!is_below(grid.first_row, grid.rows) || !is_below(grid.first_column, grid.columns) ||
      !is_below(grid.first_rank, ranks - Index{grid.rows} * grid.columns + 1)) {
    refuse("Matrix", "grid", describe(grid),
           fmt::format("begin within itself, and have only ranks below {}", ranks));
  }
}

}  // namespace

void Storage::join(int rank, int ranks) {
  if (has_joined(rank, ranks)) return;
  if (!home_ && std::ranges::any_of(slots_, &Slot::has_entries)) {
    throw Error(Error::Kind::BadArgument,
                fmt::format("Matrix: it has the tiles of rank {} of {}, but this is rank {} of {}", rank_,
                            ranks_, rank, ranks));
  }
  if (const Grid* grid = owners_.target<Grid>()) check_grid(*grid, ranks);
  const Shape all{whole_.rows.size, whole_.columns.size};
  if (home_) home_->examine(home_->grid ? local_shape(*home_->grid, all, tile_, rank) : all);
  whereabouts_.clear();
  for (Index tile = 0; owners_ && tile < tiles(); ++tile) {
    const Index i = tile % tile_rows_;
    const Index j = tile / tile_rows_;
    if (const int owner = owners_(i, j); owner < 0 || owner >= ranks)
      refuse("Matrix", "owners", fmt::format("{} for tile ({}, {})", owner, i, j),
             fmt::format("be from 0 to {}", ranks - 1));
  }
  rank_ = rank;
  ranks_ = ranks;
}

Index Storage::bytes_on(std::span<const int> some) const {
  if (!owners_) return bytes() / ranks_ * std::ssize(some);
  Index owned = 0;
  for (Index tile = 0; tile < tiles(); ++tile)
    owned += std::ranges::contains(some, given_owner(tile)) ? 1 : 0;
  return bytes() / std::max<Index>(tiles(), 1) * owned;
}

std::string Storage::description() const {
  std::string text =
      fmt::format("a {} x {} matrix of type {} with tiles of {} x {}", whole_.rows.size, whole_.columns.size,
                  static_cast<char>(whole_.element), tile_.rows, tile_.columns);
  if (common_number_ > 0) text += fmt::format(" (number {} in the order of first use)", common_number_);
  if (home_) text += home_->is_writable ? ", wrapped" : ", wrapped as const";
  if (const Grid* grid = owners_.target<Grid>()) return text + " on " + describe(*grid);
  if (!owners_) return text;
  std::uint32_t checksum = 0;
  for (Index tile = 0; tile < tiles(); ++tile) checksum = checksum * 16'777'619 + given_owner(tile);
  return text + fmt::format(", whose owners have the checksum {:x}", checksum);
}

Whereabouts& Storage::whereabouts(Index tile) {
  if (whereabouts_.empty()) deal_out();
  return whereabouts_[tile];
}

int Storage::place_among(int places, Index tile) const {
  return suited_grid({tile_rows_, tiles() / tile_rows_}, places)(tile % tile_rows_, tile / tile_rows_);
}

void Storage::deal_out() {
  whereabouts_.resize(slots_.size());
  // A single tile, such as one of pivots, is best left where it is written.
  const bool has_owners = owners_ || (!is_temporary_ && tiles() > 1);
  const Owners owners =
      owners_ ? owners_ : suited_grid({tile_rows_, tiles() / tile_rows_}, std::max(ranks_, 1));
  for (Index tile = 0; tile < tiles(); ++tile) {
    Whereabouts& each = whereabouts_[tile];
    if (has_owners) each.owner = owners(tile % tile_rows_, tile / tile_rows_);
    if (home_) each.keeper = home_->grid ? each.owner : 0;
  }
}

bool Storage::is_in_array(Index tile) const {
  if (!home_) return false;
  return slots_[tile].is_in_array || rank_ == (home_->grid ? given_owner(tile) : 0);
}

}  // namespace basalt::tile
