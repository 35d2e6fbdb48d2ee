#pragma once

#include <basalt/variants.hpp>

#include <vector>

#include "band/system.hpp"
#include "support/device_arrays.hpp"

namespace basalt::test {

/// For one right-hand side, and at least two members.
inline constexpr std::array placements_with_increments{
    Placement{.name = "interleaved entries", .is_interleaved = true, .has_increments = true},
    Placement{.name = "spaced entries",
              .layout = Layout::Pointers,
              .guard = 33,
              .ld_padding = 2,
              .has_increments = true},
};

/// A call of a band routine, with its data on the host.
struct BandJob {
  Routine routine = Routine::Gbsv;
  Op op = Op::NoTrans;
  /// Of one shape. A longer batch repeats them in turn.
  std::vector<BandSystem> members;
  Index count = std::ssize(members);
  Placement placement{};
  bool wants_info = true;

  [[nodiscard]] Problem problem(Precision precision) const;
};

/// The arguments of a band routine, in any precision.
struct BandArguments {
  Problem problem;
  ArrayArgument ab;
  ArrayArgument pivots;
  ArrayArgument b;
  std::span<Info> info;
  Index pivots_size = std::min(problem.m, problem.n);
  Index b_rows = problem.n;

  void call(const Queue& queue) const;
};

/// A job's data on a device.
class DeviceJob {
 public:
  DeviceJob(const Queue& queue, Precision precision, const BandJob& job);

  /// Enqueues the copies that give every array its first values.
  void upload();
  [[nodiscard]] BandArguments arguments();
  /// The job's members as they now are. Throws a Mismatch if anything but an output has changed, or if
  /// repeats of a member differ.
  [[nodiscard]] std::vector<BandSystem> download() const;

  std::vector<BandSystem> run(const Queue& queue) {
    upload();
    arguments().call(queue);
    return download();
  }

 private:
  BandJob job_;
  Problem problem_;
  DeviceArrays ab_;
  DeviceArrays pivots_;
  DeviceArrays b_;
  DeviceArrays info_;
};

}  // namespace basalt::test
