#pragma once

#include <basalt/tile/matrix.hpp>

#include <atomic>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tile/runtime/handle.hpp"
#include "tile/runtime/home.hpp"
#include "tile/runtime/whereabouts.hpp"

namespace basalt::tile {

/// The entries behind a Matrix. A tile is registered with StarPU when a task first needs it. Tiles are
/// numbered column by column. All but the constructors and the plain getters need the engine's lock.
class Storage {
 public:
  struct Slot {
    Handle handle = nullptr;
    /// False for a tile of an owned matrix that no task has written, on any rank.
    bool has_entries = false;
    bool is_written = false;
    /// Whether another rank has sent it.
    bool has_arrived = false;
    /// For a tile of a wrapped array that this rank does not own.
    bool is_in_array = false;
    /// An owned tile that has outlived a runtime.
    std::vector<std::byte> kept{};
  };

  /// An algorithm's own zeros, whose tiles have no owner.
  Storage(const Window& whole, Shape tile);
  /// A caller's matrix.
  Storage(const Window& whole, Shape tile, std::optional<Home> home, Owners owners);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  /// StarPU keeps the tiles for the tasks that still need them.
  ~Storage();

  /// Not transposed.
  [[nodiscard]] const Window& whole() const { return whole_; }
  [[nodiscard]] const std::optional<Home>& home() const { return home_; }
  [[nodiscard]] std::optional<int> gpu() const { return home_ ? home_->gpu : std::nullopt; }
  /// Whether all of it is in an array on this rank's GPU.
  [[nodiscard]] bool is_resident() const { return ranks_ <= 1 && gpu(); }
  [[nodiscard]] bool is_temporary() const { return is_temporary_; }
  [[nodiscard]] Index serial_number() const { return serial_number_; }
  /// Of the tiles that it may touch, on all ranks.
  [[nodiscard]] Index bytes() const;

  /// Sizes that are still open are 0.
  [[nodiscard]] Shape tile() const { return tile_; }
  [[nodiscard]] bool is_settled() const { return tile_rows_ > 0; }
  /// Gives the open sizes their values.
  void settle(Shape tile);

  /// Throws unless it can be used by this rank among so many.
  void join(int rank, int ranks);
  [[nodiscard]] bool has_joined(int rank, int ranks) const { return rank == rank_ && ranks == ranks_; }
  /// What all ranks call it, once they have agreed on it. Until then 0.
  [[nodiscard]] Index common_number() const { return common_number_; }
  void set_common_number(Index number) { common_number_ = number; }
  /// Of the tiles that some of the ranks own.
  [[nodiscard]] Index bytes_on(std::span<const int> some) const;
  /// After joining: all that the ranks must agree on.
  [[nodiscard]] std::string description() const;

  [[nodiscard]] Index tiles() const { return std::ssize(slots_); }
  /// The one with entry (i, j).
  [[nodiscard]] Index tile_at(Index i, Index j) const {
    return i / tile_.rows + j / tile_.columns * tile_rows_;
  }
  /// The tile's place in the grid of so many that suits this matrix.
  [[nodiscard]] int place_among(int places, Index tile) const;
  [[nodiscard]] Window window_of(Index tile) const;
  [[nodiscard]] Index bytes_of_tile(Index tile) const;

  [[nodiscard]] bool has_entries(Index tile) const { return home_ || slots_[tile].has_entries; }
  void note_entries(Index tile) { slots_[tile].has_entries = true; }
  [[nodiscard]] bool is_registered(Index tile) const { return slots_[tile].handle != nullptr; }
  [[nodiscard]] bool is_untouched() const { return !is_touched_; }
  /// Registers the tile if need be. `node` is StarPU's name for the memory of a wrapped array.
  /// With `may_cache`, StarPU may keep its buffers for later tiles.
  Slot& slot(Index number, int node, bool may_cache);

  Whereabouts& whereabouts(Index tile);
  [[nodiscard]] int host_of(Index tile) { return ranks_ > 1 ? whereabouts(tile).host() : 0; }
  /// Gives up this rank's copy, unless that is in the caller's array. Returns the bytes that now linger.
  Index discard(Index tile);
  /// Has the next copy go into the caller's array.
  void place_in_array(Index tile) { slots_[tile].is_in_array = true; }

  /// Has each tile of a wrapped array sent home as soon as its last task is done.
  void send_home_early() const;
  /// Waits for the tasks, brings the entries to the host or to their array, and has StarPU forget the tiles.
  void withdraw();
  static void withdraw_all_owned();

 private:
  [[nodiscard]] bool is_in_array(Index tile) const;
  void deal_out();

  [[nodiscard]] int given_owner(Index tile) const { return owners_(tile % tile_rows_, tile / tile_rows_); }

  Window whole_;
  Shape tile_;
  std::optional<Home> home_;
  Owners owners_;
  bool is_temporary_ = false;
  bool is_touched_ = false;
  Index serial_number_;
  Index common_number_ = 0;
  int rank_ = 0;
  /// 0 until it has joined.
  int ranks_ = 0;
  /// Set last, so that it tells of a settled matrix without the lock.
  std::atomic<Index> tile_rows_ = 0;
  std::vector<Slot> slots_;
  /// Empty until it is asked for, and with one rank.
  std::vector<Whereabouts> whereabouts_;
};

}  // namespace basalt::tile
