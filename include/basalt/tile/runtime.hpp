#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace basalt::tile {

class Engine;
class Network;
struct Profile;

/// A matrix that is singular, not positive definite or rank deficient.
class BASALT_API Failure : public std::runtime_error {
 public:
  Failure(const std::string& message, Info info) : std::runtime_error(message), info_(info) {}

  /// As in LAPACK, counted in the whole matrix that the routine was given.
  [[nodiscard]] Info info() const noexcept { return info_; }

 private:
  Info info_;
};

/// What is left out follows StarPU's environment variables, and else suits the machine.
struct RuntimeOptions {
  std::optional<int> cpu_workers{};
  std::optional<int> gpus{};
  /// One of StarPU's policies, such as "eager", "lws" or "dmdas".
  std::optional<std::string> scheduler{};
  /// The most that StarPU may allocate on each GPU, in MiB.
  std::optional<int> gpu_mebibytes{};
  /// The GPUs are this one and those after it. Ranks on one machine take different ones by default.
  std::optional<int> first_gpu{};
  /// `over(communicator)`, from <basalt/tile/mpi.hpp>. All of its ranks then make the same calls.
  std::shared_ptr<Network> network{};
  /// These two go together: the tiles of owned matrices beyond so many MiB wait in a file in the folder.
  std::optional<int> host_mebibytes{};
  std::optional<std::string> scratch_folder{};
  /// A file from `to_model`, whose times then guide the scheduler. A simulation also takes its machine from
  /// it.
  std::optional<std::string> model{};
};

/// Of one rank, since its runtime started.
struct Statistics {
  /// Given to its StarPU.
  Index tasks = 0;
  Index tasks_done = 0;
  /// Operations on real numbers.
  double flops_done = 0;
  Index tiles_registered = 0;
  /// To other ranks.
  Index bytes_sent = 0;
};

/// Tasks can be submitted while one lives. Its end waits for them.
class BASALT_API Runtime {
 public:
  /// Starts StarPU, or joins it if it runs already. Only starting takes options.
  explicit Runtime(const RuntimeOptions& options = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// Returns once all tasks are done and all wrapped arrays are current. Then throws what the first task to
  /// be submitted has thrown, such as a Failure. What such a task was to write is NaN.
  void wait() const;

  /// By number. A GPU has several workers, each with a stream.
  [[nodiscard]] std::vector<DeviceKind> workers() const;
  /// Names the cores and GPUs that this build of StarPU cannot use. Empty if there are none.
  [[nodiscard]] std::string idle_hardware() const;

  /// 0 of 1 without a network.
  [[nodiscard]] int rank() const;
  [[nodiscard]] int ranks() const;
  /// Any thread may ask, at any time.
  [[nodiscard]] Statistics statistics() const;

  /// Each waits for the tasks first, but leaves their failures to `wait`.
  void start_profile() const;
  [[nodiscard]] Profile finish_profile() const;

 private:
  std::shared_ptr<Engine> engine_;
};

}  // namespace basalt::tile
