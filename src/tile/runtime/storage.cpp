#include "tile/runtime/storage.hpp"

#include <starpu.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <unordered_set>

#include "core/misuse.hpp"
#include "tile/runtime/lingering.hpp"

namespace basalt::tile {
namespace {

Index tiles_in(Index size, Index step) { return (size + step - 1) / step; }

/// The owned matrices that StarPU knows of. A matrix may end on a worker, which must not wait for the
/// engine's lock.
struct Registered {
  std::mutex mutex;
  std::unordered_set<Storage*> owned;
};

Registered& registered() {
  static auto* const all = new Registered;
  return *all;
}

/// StarPU keeps freed buffers for others of the same size, until the device is full. Sizes that are not
/// powers of two would seldom be used again.
starpu_data_interface_ops* interface_for(std::size_t bytes, bool may_cache) {
  static starpu_data_interface_ops freeing = [] {
    starpu_data_interface_ops copy = starpu_interface_matrix_ops;
    copy.dontcache = 1;
    return copy;
  }();
  return may_cache && std::has_single_bit(bytes) ? &starpu_interface_matrix_ops : &freeing;
}

std::atomic<Index> storages_made = 0;

}  // namespace

Storage::Storage(const Window& whole, Shape tile) : Storage(whole, tile, std::nullopt, {}) {
  is_temporary_ = true;
}

Storage::Storage(const Window& whole, Shape tile, std::optional<Home> home, Owners owners)
    : whole_(whole), tile_(tile), home_(home), owners_(std::move(owners)), serial_number_(storages_made++) {
  if ((tile.rows > 0 || whole.rows.size == 0) && (tile.columns > 0 || whole.columns.size == 0)) settle(tile);
}

Storage::~Storage() {
  const std::scoped_lock held(registered().mutex);
  registered().owned.erase(this);
  for (Index tile = 0; tile < tiles(); ++tile) discard(tile);
}

Index Storage::bytes() const {
  const Index entries =
      whole_.rows.size * whole_.columns.size / (whole_.structure == Structure::General ? 1 : 2);
  return std::min(entries, Index{1} << 58) * static_cast<Index>(bytes_of(whole_.element));
}

void Storage::settle(Shape tile) {
  if (is_settled()) return;
  const auto choose = [](Index given, Index suited, Index size) {
    return std::clamp<Index>(given > 0 ? given : suited, 1, std::max<Index>(size, 1));
  };
  const Shape chosen{choose(tile_.rows, tile.rows, whole_.rows.size),
                     choose(tile_.columns, tile.columns, whole_.columns.size)};
  const Index down = tiles_in(std::max<Index>(whole_.rows.size, 1), chosen.rows);
  const Index tiles = down * tiles_in(whole_.columns.size, chosen.columns);
  const auto refuse_unless = [&](bool holds, std::string_view rule) {
    if (!holds) refuse("Matrix", "tile", fmt::format("{} x {}", chosen.rows, chosen.columns), rule);
  };
  refuse_unless(chosen.rows * chosen.columns < Index{1} << 31, "have under 2^31 entries");
  refuse_unless(tiles <= Index{1} << 24, "cut the matrix into at most 2^24 tiles");
  slots_.resize(tiles);
  tile_ = chosen;
  tile_rows_ = down;
}

Window Storage::window_of(Index tile) const {
  const auto piece = [](Index number, Index step, Index size) {
    return Range{number * step, std::min(step, size - number * step)};
  };
  return {whole_.element, piece(tile % tile_rows_, tile_.rows, whole_.rows.size),
          piece(tile / tile_rows_, tile_.columns, whole_.columns.size)};
}

Index Storage::bytes_of_tile(Index tile) const {
  const Window window = window_of(tile);
  return window.rows.size * window.columns.size * static_cast<Index>(bytes_of(window.element));
}

Storage::Slot& Storage::slot(Index number, int node, bool may_cache) {
  Slot& slot = slots_[number];
  if (slot.handle != nullptr) return slot;
  const Window tile = window_of(number);
  const std::size_t bytes = bytes_of(tile.element);
  const std::byte* data = nullptr;
  if (is_in_array(number)) {
    const Grid grid = home_->grid.value_or(Grid{});
    const Index row = number % tile_rows_ / grid.rows * tile_.rows;
    const Index column = number / tile_rows_ / grid.columns * tile_.columns;
    data = home_->data + (row + column * home_->ld) * bytes;
  }
  starpu_matrix_interface array{};
  array.id = STARPU_MATRIX_INTERFACE_ID;
  array.ptr = array.dev_handle = reinterpret_cast<std::uintptr_t>(data);
  array.nx = tile.rows.size;
  array.ny = tile.columns.size;
  array.ld = data != nullptr && array.ny > 1 ? home_->ld : array.nx;
  array.elemsize = bytes;
  array.allocsize = bytes * array.nx * array.ny;
  starpu_data_register(&slot.handle, data != nullptr ? node : -1, &array,
                       interface_for(array.allocsize, may_cache));
  if (!home_) {
    const std::scoped_lock held(registered().mutex);
    registered().owned.insert(this);
  }
  is_touched_ = true;
  if (!slot.kept.empty()) {
    starpu_data_acquire(slot.handle, STARPU_W);
    std::memcpy(starpu_data_handle_to_pointer(slot.handle, STARPU_MAIN_RAM), slot.kept.data(),
                slot.kept.size());
    starpu_data_release(slot.handle);
    slot.kept = std::vector<std::byte>();
  }
  return slot;
}

Index Storage::discard(Index tile) {
  Slot& slot = slots_[tile];
  if (slot.handle != nullptr && is_in_array(tile)) return 0;
  const Slot former = std::exchange(slot, {.has_entries = slot.has_entries, .is_in_array = slot.is_in_array});
  if (former.handle == nullptr) return 0;
  former.has_arrived ? lingering::add(former.handle) : starpu_data_unregister_submit(former.handle);
  return former.has_arrived ? bytes_of_tile(tile) : 0;
}

void Storage::send_home_early() const {
  if (gpu()) return;
  for (const Slot& slot : slots_) {
    if (!slot.is_written && !slot.has_arrived) continue;
    const auto release = [](void* handle) { starpu_data_release(static_cast<Handle>(handle)); };
    starpu_data_acquire_cb(slot.handle, STARPU_R, release, slot.handle);
  }
}

void Storage::withdraw_all_owned() {
  const std::scoped_lock held(registered().mutex);
  for (Storage* storage : std::exchange(registered().owned, {})) storage->withdraw();
}

void Storage::withdraw() {
  for (Slot& slot : slots_) {
    if (slot.handle == nullptr) continue;
    std::vector<std::byte> kept;
    if (!home_ && slot.has_entries) {
      starpu_data_acquire(slot.handle, STARPU_R);
      const auto* const entries =
          static_cast<std::byte*>(starpu_data_handle_to_pointer(slot.handle, STARPU_MAIN_RAM));
      kept.assign(entries, entries + starpu_data_get_size(slot.handle));
      starpu_data_release(slot.handle);
    }
    starpu_data_unregister(slot.handle);
    slot = {.has_entries = slot.has_entries, .kept = std::move(kept)};
  }
  if (home_) whereabouts_.clear();
}

}  // namespace basalt::tile
