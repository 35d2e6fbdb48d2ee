#pragma once

#include "blas/operation.hpp"
#include "support/device_arrays.hpp"

namespace basalt::test {

/// A call of a BLAS routine, with its data on the host.
struct BlasJob {
  Options options;
  Sizes sizes;
  /// A longer batch repeats them in turn. A scalar that is not per member is the same in each.
  std::vector<BlasMember> members;
  Index count = std::ssize(members);
  bool alpha_per_member = false;
  bool beta_per_member = false;
  /// For a, b and c. A vector's leading dimension is the size of its increment.
  std::array<Placement, 3> placements{};
  /// Whether a vector's increment is negative.
  std::array<bool, 3> backwards{};

  [[nodiscard]] std::string describe() const;
};

/// A matrix, or a vector as one row, whose `array.ld` is then its increment.
struct OperandArgument {
  ArrayArgument array;
  Index rows = 0;
  Index columns = 0;
};

struct ScalarArgument {
  Number value;
  bool is_per_member = false;
  const std::byte* members = nullptr;
};

/// The arguments of a BLAS routine, in any precision.
struct BlasArguments {
  Precision precision = Precision::D;
  Options options;
  OperandArgument a;
  OperandArgument b;
  OperandArgument c;
  ScalarArgument alpha;
  ScalarArgument beta;

  void call(const Queue& queue) const;
  /// What the call asks of a back end. Its count is 0 if it asks nothing.
  [[nodiscard]] Problem problem() const;
};

/// A job's data on a device, with NaN wherever the routine must not look.
class DeviceBlasJob {
 public:
  DeviceBlasJob(const Queue& queue, Precision precision, const BlasJob& job);

  /// Enqueues the copy that gives the output its first values.
  void upload() { operands_.back().upload(); }
  [[nodiscard]] const BlasArguments& arguments() const { return arguments_; }
  /// The output of each of the job's members. Throws a Mismatch if anything else has changed, or if repeats
  /// of a member differ.
  [[nodiscard]] std::vector<Matrix> download() const;

  std::vector<Matrix> run(const Queue& queue) {
    upload();
    arguments_.call(queue);
    return download();
  }

 private:
  std::vector<DeviceArrays> operands_;
  std::vector<Buffer<std::byte>> scalars_;
  BlasArguments arguments_;
  Index distinct_members_;
};

}  // namespace basalt::test
