#pragma once

#include <basalt/tile/matrix.hpp>

#include <atomic>
#include <optional>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): StarPU's
struct _starpu_data_state;

namespace basalt::tile {

using Handle = _starpu_data_state*;

/// A caller's array.
struct Home {
  std::byte* data = nullptr;
  Index ld = 0;
  bool is_writable = true;
  std::optional<int> gpu{};
  void* stream = nullptr;
};

/// The entries behind a Matrix. A tile is registered with StarPU when a task first needs it. All but the
/// constructor and the plain getters need the engine's lock.
class Storage {
 public:
  struct Slot {
    Handle handle = nullptr;
    /// False for a tile of an owned matrix that no task has written.
    bool has_entries = false;
    bool is_written = false;
    /// An owned tile that has outlived a runtime.
    std::vector<std::byte> kept{};
  };

  Storage(const Window& whole, Shape tile, std::optional<Home> home);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  /// StarPU keeps the tiles for the tasks that still need them.
  ~Storage();

  /// Not transposed.
  [[nodiscard]] const Window& whole() const { return whole_; }
  [[nodiscard]] const std::optional<Home>& home() const { return home_; }
  [[nodiscard]] std::optional<int> gpu() const { return home_ ? home_->gpu : std::nullopt; }
  /// Sizes that are still open are 0.
  [[nodiscard]] Shape tile() const { return tile_; }
  [[nodiscard]] bool is_settled() const { return tile_rows_ > 0; }
  /// Gives the open sizes their values.
  void settle(Shape tile);

  /// Whether two wrapped arrays may share an entry.
  [[nodiscard]] bool overlaps(const Storage& other) const;

  [[nodiscard]] Window window_of(Index i, Index j) const;
  [[nodiscard]] bool is_registered(Index i, Index j) const {
    return slots_[i + j * tile_rows_].handle != nullptr;
  }
  /// Registers tile (i, j) if need be. `node` is StarPU's name for the memory of a wrapped array.
  /// With `may_cache`, StarPU may keep its buffers for later tiles.
  Slot& slot(Index i, Index j, int node, bool may_cache);

  /// Has each tile of a wrapped array sent home as soon as its last task is done.
  void send_home_early() const;
  /// Waits for the tasks, brings the entries to the host or to their array, and has StarPU forget the tiles.
  void withdraw();
  static void withdraw_all_owned();

 private:
  Window whole_;
  Shape tile_;
  std::optional<Home> home_;
  /// Set last, so that it tells of a settled matrix without the lock.
  std::atomic<Index> tile_rows_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace basalt::tile
