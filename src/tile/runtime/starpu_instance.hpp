#pragma once

#include <basalt/tile/runtime.hpp>

namespace basalt::tile {

/// StarPU, started or joined.
class StarpuInstance {
 public:
  explicit StarpuInstance(const RuntimeOptions& options);
  StarpuInstance(const StarpuInstance&) = delete;
  StarpuInstance& operator=(const StarpuInstance&) = delete;
  ~StarpuInstance() { stop(); }

  void stop();

  [[nodiscard]] bool is_joined() const { return is_joined_; }

  /// Idle workers spin, so they sleep between bouts of work, unless they are the caller's.
  void set_asleep(bool is_asleep);

 private:
  bool is_joined_;
  bool is_asleep_ = false;
  bool has_stopped_ = false;
};

/// Throws if any option is given.
void refuse_options(const RuntimeOptions& options);

std::string describe_idle_hardware();

}  // namespace basalt::tile
