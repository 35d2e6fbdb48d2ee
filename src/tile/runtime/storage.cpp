#include "tile/runtime/storage.hpp"

#include <starpu.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <unordered_set>

#include "core/misuse.hpp"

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

}  // namespace

Storage::Storage(const Window& whole, Shape tile, std::optional<Home> home)
    : whole_(whole), tile_(tile), home_(home) {
  if ((tile.rows > 0 || whole.rows.size == 0) && (tile.columns > 0 || whole.columns.size == 0)) settle(tile);
}

Storage::~Storage() {
  const std::scoped_lock held(registered().mutex);
  registered().owned.erase(this);
  for (Slot& slot : slots_) {
    if (slot.handle != nullptr) starpu_data_unregister_submit(slot.handle);
  }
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

bool Storage::overlaps(const Storage& other) const {
  if (std::greater{}(home_->data, other.home_->data)) return other.overlaps(*this);
  const auto bytes = static_cast<Index>(bytes_of(whole_.element));
  const auto other_bytes = static_cast<Index>(bytes_of(other.whole_.element));
  const Index pitch = home_->ld * bytes;
  const Index height = whole_.rows.size * bytes;
  const auto distance = static_cast<Index>(reinterpret_cast<std::uintptr_t>(other.home_->data) -
                                           reinterpret_cast<std::uintptr_t>(home_->data));
  // Either may lie in the other's padding.
  for (Index j = 0; j < other.whole_.columns.size; ++j) {
    const Index top = distance + j * other.home_->ld * other_bytes;
    const Index next_column = (top + pitch - height) / pitch;
    if (next_column >= whole_.columns.size) return false;
    if (next_column * pitch < top + other.whole_.rows.size * other_bytes) return true;
  }
  return false;
}

Window Storage::window_of(Index i, Index j) const {
  const auto piece = [](Index number, Index step, Index size) {
    return Range{number * step, std::min(step, size - number * step)};
  };
  return {whole_.element, piece(i, tile_.rows, whole_.rows.size),
          piece(j, tile_.columns, whole_.columns.size)};
}

Storage::Slot& Storage::slot(Index i, Index j, int node, bool may_cache) {
  Slot& slot = slots_[i + j * tile_rows_];
  if (slot.handle != nullptr) return slot;
  const Window tile = window_of(i, j);
  const std::size_t bytes = bytes_of(tile.element);
  const std::byte* const data =
      home_ ? home_->data + (tile.rows.first + tile.columns.first * home_->ld) * bytes : nullptr;
  starpu_matrix_interface array{};
  array.id = STARPU_MATRIX_INTERFACE_ID;
  array.ptr = array.dev_handle = reinterpret_cast<std::uintptr_t>(data);
  array.nx = tile.rows.size;
  array.ny = tile.columns.size;
  array.ld = home_ && array.ny > 1 ? home_->ld : array.nx;
  array.elemsize = bytes;
  array.allocsize = bytes * array.nx * array.ny;
  starpu_data_register(&slot.handle, home_ ? node : -1, &array, interface_for(array.allocsize, may_cache));
  if (!home_) {
    const std::scoped_lock held(registered().mutex);
    registered().owned.insert(this);
  }
  slot.has_entries = home_ || !slot.kept.empty();
  if (!slot.kept.empty()) {
    starpu_data_acquire(slot.handle, STARPU_W);
    std::memcpy(starpu_data_handle_to_pointer(slot.handle, STARPU_MAIN_RAM), slot.kept.data(),
                slot.kept.size());
    starpu_data_release(slot.handle);
    slot.kept = std::vector<std::byte>();
  }
  return slot;
}

void Storage::send_home_early() const {
  if (gpu()) return;
  for (const Slot& slot : slots_) {
    if (!slot.is_written) continue;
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
    slot = {.kept = std::move(kept)};
  }
}

}  // namespace basalt::tile
