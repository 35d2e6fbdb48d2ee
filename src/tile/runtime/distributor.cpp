#include "tile/runtime/distributor.hpp"

#include <algorithm>

#include "tile/runtime/lingering.hpp"

namespace basalt::tile {
namespace {

Whereabouts& whereabouts_of(const Piece& piece) { return piece.storage->whereabouts(piece.tile); }

/// The owner of the largest output. One that has no owner goes to the input instead, if that is much larger.
/// Of equals the last counts, since a left factor tends to be shared by many tasks.
int executor_for(std::span<const Piece> pieces) {
  constexpr Index much = 8;
  int executor = 0;
  Index most_weight = 0;
  for (const Piece& piece : pieces) {
    const Whereabouts& tile = whereabouts_of(piece);
    const Index bytes = piece.storage->bytes_of_tile(piece.tile);
    const bool is_tied = tile.owner != no_rank || tile.borrower != no_rank;
    const Index weight = piece.access == Access::Read ? bytes
                         : is_tied                    ? (Index{1} << 40) + bytes
                                                      : much * bytes;
    if (tile.host() != no_rank && weight >= most_weight)
      std::tie(executor, most_weight) = std::pair(tile.host(), weight);
  }
  return executor;
}

void retire_transfer(void* bout) { static_cast<Bout*>(bout)->retire({}, nullptr); }

}  // namespace

void Distributor::meet(const std::shared_ptr<Storage>& storage) {
  const auto ranks = static_cast<Index>(ranks_);
  largest_share_ = std::max(largest_share_, storage->bytes() / ranks);
  met_.try_emplace(storage->serial_number(), storage);
}

// A whole step of an algorithm may always linger, or the next could not begin beside it.
void Distributor::await_room() const {
  constexpr Index negligible = Index{4} << 20;
  lingering::await_at_most(largest_drop_ + std::max(largest_share_ / 16, negligible));
}

void Distributor::route(std::span<const Piece> pieces, const TaskOptions& options,
                        const std::function<void(Index)>& launch) {
  const int executor = options.rank.value_or(executor_for(pieces));
  note(executor);
  dropped_since_task_ = 0;
  Index bytes = 0;
  std::vector<const Piece*> changed;
  for (const Piece& piece : pieces) {
    for (const Index mark :
         {piece.storage->common_number(), static_cast<Index>(piece.access), piece.window.rows.first,
          piece.window.rows.size, piece.window.columns.first, piece.window.columns.size})
      note(mark);
    // A tile without entries is made of zeros wherever it is first needed.
    const bool has_entries = piece.storage->has_entries(piece.tile);
    if (has_entries && piece.access != Access::Write)
      bytes += bring(*piece.storage, piece.tile, executor, options.priority);
    if (!has_entries || piece.access != Access::Read) changed.push_back(&piece);
  }
  if (executor == network_.rank()) launch(bytes);
  for (const Piece* piece : changed) {
    piece->storage->note_entries(piece->tile);
    whereabouts_of(*piece).is_changed = true;
    keep_only(*piece->storage, piece->tile, executor);
  }
  for (const Piece* piece : changed) send_to_host(*piece->storage, piece->tile, options.priority);
}

Index Distributor::bring(Storage& storage, Index tile, int to, int priority) {
  Whereabouts& whereabouts = storage.whereabouts(tile);
  if (to == whereabouts.keeper || std::ranges::contains(whereabouts.copies, to)) return 0;
  transfer(storage, tile, whereabouts.keeper, to, priority);
  whereabouts.copies.push_back(to);
  return storage.bytes_of_tile(tile);
}

void Distributor::transfer(Storage& storage, Index tile, int from, int to, int priority) {
  const Index bytes = storage.bytes_of_tile(tile);
  note(bytes * from);
  const bool sends = from == network_.rank();
  if (!sends && to != network_.rank()) return;
  const int peer = sends ? to : from;
  const std::int64_t tag = 2 * (sends ? sends_ : receipts_)[peer]++ + (from < to ? 1 : 0);
  Storage::Slot& slot = registered_(storage, tile);
  const Network::Transfer transfer{slot.handle, peer, tag, priority, retire_transfer, &bout_};
  bout_.admit();
  if (sends) {
    bytes_sent_[peer] += bytes;
    counters_.bytes_sent += bytes;
    network_.send(transfer);
  } else {
    slot.has_arrived = true;
    network_.receive(transfer);
  }
}

void Distributor::keep_only(Storage& storage, Index tile, int keeper) {
  Whereabouts& whereabouts = storage.whereabouts(tile);
  whereabouts.keeper = keeper;
  whereabouts.copies.clear();
  // An owner gets its tile back. A new buffer would come from another thread's heap, and leave a hole.
  const bool comes_back = whereabouts.owner == network_.rank() && !storage.home();
  if (keeper != network_.rank() && !comes_back) dropped_since_task_ += storage.discard(tile);
  largest_drop_ = std::max(largest_drop_, dropped_since_task_);
}

void Distributor::send_to_host(Storage& storage, Index tile, int priority) {
  const int host = storage.whereabouts(tile).host();
  bring(storage, tile, host, priority);
  keep_only(storage, tile, host);
}

void Distributor::drop_copies(std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) keep_only(*piece.storage, piece.tile, whereabouts_of(piece).keeper);
}

void Distributor::lend(std::span<const Piece> pieces) {
  int borrower = no_rank;
  for (const Piece& piece : pieces) {
    const int host = std::max(whereabouts_of(piece).host(), 0);
    if (borrower == no_rank || loans_[host] < loans_[borrower]) borrower = host;
  }
  loans_[borrower] += std::ssize(pieces);
  for (const Piece& piece : pieces) whereabouts_of(piece).borrower = borrower;
}

void Distributor::give_back(std::span<const Piece> pieces, int priority) {
  for (const Piece& piece : pieces) {
    Whereabouts& whereabouts = whereabouts_of(piece);
    whereabouts.borrower = no_rank;
    if (whereabouts.keeper == no_rank || whereabouts.keeper == whereabouts.host()) continue;
    // The borrower keeps a copy, which its next tasks will want.
    bring(*piece.storage, piece.tile, whereabouts.owner, priority);
    std::ranges::replace(whereabouts.copies, whereabouts.owner, whereabouts.keeper);
    whereabouts.keeper = whereabouts.owner;
  }
}

/// The keeper has it outside its array, and so gets it back from rank 0 like the rest.
void Distributor::spread(Storage& storage, Index tile) {
  bring(storage, tile, 0, 0);
  keep_only(storage, tile, 0);
  storage.place_in_array(tile);
  for (int rank = 1; rank < network_.size(); ++rank) transfer(storage, tile, 0, rank, 0);
}

void Distributor::wind_up() {
  for (const Bout::Held& array : bout_.arrays()) {
    Storage& storage = *array.storage;
    for (Index tile = 0; !storage.home()->grid && tile < storage.tiles(); ++tile) {
      if (storage.whereabouts(tile).is_changed) spread(storage, tile);
    }
  }
  for (const auto& [number, met] : std::exchange(met_, {})) {
    const std::shared_ptr<Storage> storage = met.lock();
    for (Index tile = 0; storage && tile < storage->tiles(); ++tile)
      keep_only(*storage, tile, storage->whereabouts(tile).keeper);
  }
  std::ranges::fill(sends_, 0);
  std::ranges::fill(receipts_, 0);
  largest_share_ = largest_drop_ = dropped_since_task_ = 0;
}

void Distributor::note(Index value) {
  constexpr std::uint64_t fnv_prime = 0x100000001b3;
  digest_ = (digest_ ^ static_cast<std::uint64_t>(value + 1)) * fnv_prime;
}

}  // namespace basalt::tile
