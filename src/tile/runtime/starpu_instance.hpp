#pragma once

#include <basalt/tile/runtime.hpp>

#include "tile/model.hpp"
#include "tile/runtime/allotment.hpp"
#include "tile/runtime/scratch_disk.hpp"

namespace basalt::tile {

/// StarPU, started or joined.
class StarpuInstance {
 public:
  /// Collective, if there is a cluster.
  StarpuInstance(const RuntimeOptions& options, const Cluster* cluster);
  StarpuInstance(const StarpuInstance&) = delete;
  StarpuInstance& operator=(const StarpuInstance&) = delete;
  ~StarpuInstance() { stop(); }

  void stop();

  [[nodiscard]] bool is_joined() const { return is_joined_; }
  /// Each is null if there is none.
  [[nodiscard]] const Model* model() const { return model_.get(); }
  [[nodiscard]] ScratchDisk* disk() const { return disk_.get(); }

  /// Idle workers spin, so they sleep between bouts of work, unless they are the caller's.
  void set_asleep(bool is_asleep);

 private:
  void start(const RuntimeOptions& options, const Allotment& allotment);

  std::unique_ptr<Model> model_;
  std::unique_ptr<ScratchDisk> disk_;
  /// Set while tiles can travel.
  Network* network_ = nullptr;
  int idle_hook_ = 0;
  bool is_joined_;
  bool is_asleep_ = false;
  bool is_running_ = false;
};

/// Throws if any option is given.
void refuse_options(const RuntimeOptions& options);

}  // namespace basalt::tile
