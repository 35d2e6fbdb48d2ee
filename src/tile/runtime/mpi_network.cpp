#include <basalt/error.hpp>
#include <basalt/tile/mpi.hpp>

#include <starpu_mpi.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <thread>

#include "tile/runtime/mpi_pacer.hpp"
#include "tile/runtime/network.hpp"

namespace basalt::tile {
namespace {

using Clock = std::chrono::steady_clock;

/// MPI_Wait would keep a core from the workers. Returns false once `deadline` has passed.
bool sleep_until_done(MPI_Request& request, Clock::time_point deadline = Clock::time_point::max()) {
  const Clock::time_point start = Clock::now();
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
    const Clock::time_point now = Clock::now();
    if (now > deadline) return false;
    std::this_thread::sleep_for(std::min<Clock::duration>((now - start) / 16, std::chrono::milliseconds(1)));
  }
  return true;
}

MPI_Comm duplicate(MPI_Comm communicator) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(communicator, &copy);
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

int size_of(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return size;
}

class MpiNetwork final : public Network {
 public:
  explicit MpiNetwork(MPI_Comm callers) : callers_(callers), size_(size_of(callers)) {
    MPI_Comm_rank(callers, &rank_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::vector<int> open() override {
    for_messages_ = duplicate(callers_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(for_messages_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    std::vector<int> neighbours(size_of(machine));
    MPI_Allgather(&rank_, 1, MPI_INT, neighbours.data(), 1, MPI_INT, machine);
    MPI_Comm_free(&machine);
    return neighbours;
  }

  void close() override { MPI_Comm_free(&for_messages_); }

  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait
  std::vector<std::string> all_gather(const std::string& message,
                                      std::optional<std::chrono::seconds> patience) override {
    const std::int64_t own_length = std::ssize(message);
    std::vector<std::int64_t> lengths(size_);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&own_length, 1, MPI_INT64_T, lengths.data(), 1, MPI_INT64_T, for_messages_, &request);
    if (!sleep_until_done(request, patience ? Clock::now() + *patience : Clock::time_point::max())) return {};

    const std::int64_t total = std::reduce(lengths.begin(), lengths.end());
    if (total > std::numeric_limits<int>::max())
      throw Error(Error::Kind::OutOfMemory, "the ranks cannot exchange more than 2 GiB of records");
    const std::vector<int> counts(lengths.begin(), lengths.end());
    std::vector<int> offsets(size_);
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
    std::string all(total, '\0');
    MPI_Iallgatherv(message.data(), counts[rank_], MPI_CHAR, all.data(), counts.data(), offsets.data(),
                    MPI_CHAR, for_messages_, &request);
    sleep_until_done(request);
    std::vector<std::string> messages(size_);
    for (int rank = 0; rank < size_; ++rank) messages[rank] = all.substr(offsets[rank], counts[rank]);
    return messages;
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  void abort_job() override { MPI_Abort(for_messages_, 1); }

  void start_transfers() override {
    for_tiles_ = duplicate(for_messages_);
    if (!is_left_running) starpu_mpi_init_comm(nullptr, nullptr, 0, for_tiles_);
    pacer_ = std::make_unique<Pacer>(for_tiles_, rank_);
  }

  void stop_transfers() override {
    pacer_.reset();
#if STARPU_MINOR_VERSION == 3
    // Its shutdown waits for all of MPI_COMM_WORLD, where other ranks may never come. With nothing in flight,
    // its thread sleeps. It still refers to the communicator.
    is_left_running = true;
#else
    starpu_mpi_shutdown_comm(for_tiles_);
    MPI_Comm_free(&for_tiles_);
#endif
  }

  void send(const Transfer& transfer) override {
    starpu_mpi_issend_detached_prio(transfer.tile, transfer.peer, transfer.tag, transfer.priority, for_tiles_,
                                    end, start(transfer));
  }

  void receive(const Transfer& transfer) override {
    starpu_mpi_irecv_detached(transfer.tile, transfer.peer, transfer.tag, for_tiles_, end, start(transfer));
  }

 private:
  struct Pending {
    Pacer& pacer;
    Transfer transfer;
  };

  /// Returns the argument for `end`.
  void* start(const Transfer& transfer) {
    auto pending = std::make_unique<Pending>(*pacer_, transfer);
    pacer_->note_start();
    return pending.release();
  }

  static void end(void* untyped) {
    const std::unique_ptr<Pending> pending(static_cast<Pending*>(untyped));
    pending->pacer.note_end();
    pending->transfer.on_completion(pending->transfer.argument);
  }

  static inline bool is_left_running = false;

  MPI_Comm callers_;
  int size_;
  int rank_ = 0;
  MPI_Comm for_messages_ = MPI_COMM_NULL;
  MPI_Comm for_tiles_ = MPI_COMM_NULL;
  std::unique_ptr<Pacer> pacer_;
};

}  // namespace

std::shared_ptr<Network> over(MPI_Comm communicator) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw Error(Error::Kind::BadArgument, message, "communicator");
  };
  int has_started = 0;
  int has_ended = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  require(has_started != 0 && has_ended == 0, "over: MPI is not running; call MPI_Init_thread first");
  // StarPU-MPI's thread moves tiles while the caller's compares notes with the other ranks.
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  require(level == MPI_THREAD_MULTIPLE,
          "over: MPI's thread level is too low; ask MPI_Init_thread for MPI_THREAD_MULTIPLE");
  require(communicator != MPI_COMM_NULL, "over: the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  MPI_Comm_test_inter(communicator, &joins_two_groups);
  require(joins_two_groups == 0, "over: the communicator is an intercommunicator");
  return std::make_shared<MpiNetwork>(communicator);
}

}  // namespace basalt::tile
