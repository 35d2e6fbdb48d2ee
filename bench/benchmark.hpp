#pragma once

#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <string>
#include <vector>

namespace basalt::bench {

struct Options {
  std::string cases;
  DeviceKind device = DeviceKind::Cpu;
  /// 0 takes as many as OpenMP offers.
  int threads = 0;
  int runs = 5;
  /// The side of tiles. 0 leaves them to the library.
  Index tile = 0;
  Op op = Op::NoTrans;
  bool variants = false;
  /// With `variants`, the kernels to time. Empty means all.
  std::vector<std::string> kernels;
};

/// Prints CSV to stdout, and all else to stderr. Returns whether every case ran and was right.
bool run_benchmark(const Options& options);

}  // namespace basalt::bench
