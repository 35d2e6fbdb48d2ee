// Gives each task to a rank, and sends it the tiles that it lacks. All ranks go through the same
// submissions, and each does only its own part.
#pragma once

#include <map>
#include <span>

#include "tile/runtime/bout.hpp"
#include "tile/runtime/counters.hpp"
#include "tile/runtime/pieces.hpp"

namespace basalt::tile {

/// Needs the engine's lock, except to await room.
class Distributor {
 public:
  using Register = std::function<Storage::Slot&(Storage&, Index tile)>;

  Distributor(Network& network, Bout& bout, Counters& counters, Register registered)
      : network_(network), bout_(bout), counters_(counters), registered_(std::move(registered)) {}

  /// Notes a caller's matrix, until the next wait.
  void meet(const std::shared_ptr<Storage>& storage);
  [[nodiscard]] bool has_met(const Storage& storage) const { return met_.contains(storage.serial_number()); }
  /// Blocks while submission is so far ahead that copies take too much memory.
  void await_room() const;

  /// Calls `launch(bytes_received)` if the task falls to this rank.
  void route(std::span<const Piece> pieces, const TaskOptions& options,
             const std::function<void(Index)>& launch);
  void drop_copies(std::span<const Piece> pieces);
  /// Has one of their owners stand in for all, until they are given back.
  void lend(std::span<const Piece> pieces);
  void give_back(std::span<const Piece> pieces, int priority);

  /// Of all that was routed.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  /// Submits what makes wrapped arrays current, and drops all copies.
  void wind_up();
  /// By the rank that they went to.
  [[nodiscard]] const std::vector<Index>& bytes_sent() const { return bytes_sent_; }

 private:
  /// Returns the bytes that travel.
  Index bring(Storage& storage, Index tile, int to, int priority);
  void transfer(Storage& storage, Index tile, int from, int to, int priority);
  void keep_only(Storage& storage, Index tile, int keeper);
  void send_to_host(Storage& storage, Index tile, int priority);
  void spread(Storage& storage, Index tile);
  void note(Index value);

  Network& network_;
  Bout& bout_;
  Counters& counters_;
  Register registered_;
  std::size_t ranks_ = network_.size();
  /// Since the last wait, and so the next tags.
  std::vector<std::int64_t> sends_ = std::vector<std::int64_t>(ranks_);
  std::vector<std::int64_t> receipts_ = std::vector<std::int64_t>(ranks_);
  std::vector<Index> bytes_sent_ = std::vector<Index>(ranks_);
  std::vector<Index> loans_ = std::vector<Index>(ranks_);
  /// By serial number.
  std::map<Index, std::weak_ptr<Storage>> met_;
  Index largest_share_ = 0;
  Index dropped_since_task_ = 0;
  Index largest_drop_ = 0;
  std::uint64_t digest_ = 0;
};

}  // namespace basalt::tile
