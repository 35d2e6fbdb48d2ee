// All that the runtime asks of MPI. It is in a library of its own, so that other callers need no MPI.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tile/runtime/handle.hpp"

namespace basalt::tile {

class Network {
 public:
  /// One end of a tile's journey. It takes its place among the tasks on that tile.
  struct Transfer {
    Handle tile;
    int peer;
    /// Unlike that of any other transfer in flight between the two ranks, in either direction.
    std::int64_t tag;
    int priority;
    void (*on_completion)(void*);
    void* argument;
  };

  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Collective, and between them so is `all_gather`. Returns the ranks on this machine.
  virtual std::vector<int> open() = 0;
  virtual void close() = 0;
  /// Each rank's message, or none if the others take longer than `patience` to come.
  virtual std::vector<std::string> all_gather(const std::string& message,
                                              std::optional<std::chrono::seconds> patience) = 0;
  virtual void abort_job() = 0;

  /// Collective, while StarPU runs. Between them tiles can travel.
  virtual void start_transfers() = 0;
  virtual void stop_transfers() = 0;
  /// Nothing leaves before the receiver has room for it.
  virtual void send(const Transfer& transfer) = 0;
  virtual void receive(const Transfer& transfer) = 0;
};

}  // namespace basalt::tile
