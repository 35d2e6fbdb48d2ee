// What stands behind every Runtime of a process.
#pragma once

#include <basalt/tile/runtime.hpp>
#include <basalt/tile/task.hpp>

#include <deque>
#include <mutex>
#include <unordered_set>

#include "cpu/blas_pool.hpp"
#include "tile/runtime/bout.hpp"
#include "tile/runtime/machine.hpp"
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
  /// Guards the engine and every Storage.
  static std::unique_lock<std::recursive_mutex> lock();

  explicit Engine(const RuntimeOptions& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Count the Runtimes. With the last goes any failure that nobody has waited for.
  void enter();
  void leave();

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const std::deque<StarpuWorker>& workers() const { return workers_; }

  /// Into this thread's own bout if it has one, and else into the shared one.
  void submit(detail::Submission submission, TaskOptions options);
  /// Throws unless a task could take this matrix now.
  void check_array(std::string_view routine, const Storage& storage, bool writes) const;
  /// Waits for the bout's tasks, and gives its arrays back.
  void drain(Bout& bout);
  /// Then throws what the earliest task threw.
  void finish(Bout& bout);
  Bout& shared_bout() { return shared_bout_; }

  /// For calls that must neither wait for the caller's other tasks nor report their failures.
  static thread_local Bout* own_bout;

 private:
  static std::shared_ptr<Engine> share(const RuntimeOptions& options);

  void begin(Bout& bout);
  void hold(Bout& bout, const detail::Submission& submission);
  void follow_stream(Bout& bout, const std::shared_ptr<Storage>& storage);
  void launch(Bout& bout, detail::Submission submission, TaskOptions options);
  void send_ahead(std::span<const Handle> tiles, int priority);
  [[nodiscard]] int node_of(const Storage& storage) const;

  StarpuInstance starpu_;
  std::deque<StarpuWorker> workers_;
  Machine machine_;
  double gpu_speed_ = 0;
  /// Since the workers last slept.
  std::size_t bytes_sent_ahead_ = 0;
  int runtimes_ = 0;
  Bout shared_bout_;
  std::unordered_set<Bout*> open_bouts_;
  std::optional<cpu::SerialBlasPool> serial_blas_;
};

}  // namespace basalt::tile
