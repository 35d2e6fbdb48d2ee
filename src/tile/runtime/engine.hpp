// What stands behind every Runtime of a process.
#pragma once

#include <basalt/tile/runtime.hpp>
#include <basalt/tile/task.hpp>

#include <deque>
#include <mutex>
#include <unordered_set>

#include "cpu/blas_pool.hpp"
#include "tile/runtime/bout.hpp"
#include "tile/runtime/distributor.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/runtime/recorder.hpp"
#include "tile/runtime/starpu_instance.hpp"
#include "tile/runtime/starpu_worker.hpp"

namespace basalt::tile {

class Engine {
 public:
  /// The one that runs, or a new one. One that only lasts for later calls gives way.
  static std::shared_ptr<Engine> share_for_runtime(const RuntimeOptions& options);
  /// For one-call forms. One that this starts stays, asleep.
  static std::shared_ptr<Engine> share_lasting();
  /// Throws if there is none, or in a task.
  static std::shared_ptr<Engine> current();
  /// Null if there is none.
  static std::shared_ptr<Engine> find();
  /// Guards the engine and every Storage.
  static std::unique_lock<std::recursive_mutex> lock();

  explicit Engine(const RuntimeOptions& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Count the Runtimes. With the last goes any failure that nobody has waited for.
  void enter();
  void leave();

  [[nodiscard]] const Machine& machine() const { return cluster() != nullptr ? common_machine_ : machine_; }
  [[nodiscard]] const Counters& counters() const { return counters_; }
  [[nodiscard]] bool has_disk() const { return starpu_.disk() != nullptr; }
  /// Both are null with one rank, and in a thread's own bout, which stays on its rank.
  [[nodiscard]] const Cluster* cluster() const { return own_bout == nullptr ? cluster_.get() : nullptr; }
  [[nodiscard]] Distributor* distributor() const {
    return own_bout == nullptr ? distributor_.get() : nullptr;
  }
  [[nodiscard]] int rank() const { return cluster() != nullptr ? cluster_->network().rank() : 0; }
  [[nodiscard]] const std::deque<StarpuWorker>& workers() const { return workers_; }

  /// Into this thread's own bout if it has one, and else into the shared one.
  void submit(detail::Submission submission, TaskOptions options);
  /// Throws on every rank unless a task could take this matrix now, and `more_checks` passes, on all.
  void check_matrix(std::string_view routine, const Matrix<>& matrix, bool writes,
                    const std::function<void()>& more_checks);
  /// Waits for the bout's tasks, and gives its arrays back.
  void drain(Bout& bout, Cluster::Purpose purpose = Cluster::Purpose::Wait);
  /// Then throws what the earliest task threw.
  void finish(Bout& bout);
  Bout& shared_bout() { return shared_bout_; }
  /// Wakes the workers for what is about to be submitted. Needs the lock.
  void begin(Bout& bout);

  void start_profile();
  Profile finish_profile();

  /// For calls that must neither wait for the caller's other tasks nor report their failures.
  static thread_local Bout* own_bout;

 private:
  static std::shared_ptr<Engine> share(const RuntimeOptions& options);

  void survey_workers(const RuntimeOptions& options);
  void check_array(std::string_view routine, const Storage& storage, bool writes) const;
  void hold(Bout& bout, const detail::Submission& submission);
  void follow_stream(Bout& bout, const std::shared_ptr<Storage>& storage);
  void launch(Bout& bout, Ticket ticket, detail::Submission& submission, std::span<const Piece> pieces,
              const TaskOptions& options, Index bytes_received = 0);
  void launch_or_fail(Bout& bout, Ticket ticket, detail::Submission& submission,
                      std::span<const Piece> pieces, const TaskOptions& options, Index bytes_received);
  Storage::Slot& registered(Storage& storage, Index tile);
  [[nodiscard]] std::optional<int> gpu_for(std::span<const Piece> pieces) const;
  void send_ahead(std::span<const Handle> tiles, int priority);
  [[nodiscard]] int node_of(const Storage& storage) const;

  std::unique_ptr<Cluster> cluster_;
  StarpuInstance starpu_;
  std::deque<StarpuWorker> workers_;
  Machine machine_;
  Machine common_machine_;
  Counters counters_;
  std::vector<int> gpu_devices_;
  double gpu_speed_ = 0;
  /// Since the workers last slept.
  std::size_t bytes_sent_ahead_ = 0;
  int runtimes_ = 0;
  Index matrices_agreed_ = 0;
  Bout shared_bout_;
  std::unordered_set<Bout*> open_bouts_;
  std::optional<cpu::SerialBlasPool> serial_blas_;
  std::unique_ptr<Distributor> distributor_;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace basalt::tile
