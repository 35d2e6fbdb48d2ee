#pragma once

#include <basalt/queue.hpp>

#include <string>
#include <vector>

namespace basalt::bench {

struct TuneOptions {
  DeviceKind device = DeviceKind::Cpu;
  /// 0 takes as many as OpenMP offers.
  int threads = 0;
  double budget_seconds = 100;
  /// Of routines, or of their families.
  std::vector<std::string> names{"band"};
  std::string precisions = "sdcz";
  /// Whether classes that have a rule are measured again, and a refused file is replaced.
  bool restart = false;
};

/// Adds to the device's tuning file until the budget is spent. Prints progress to stderr and a summary to
/// stdout, and returns the program's exit status.
int tune(const TuneOptions& options);

}  // namespace basalt::bench
