#pragma once

#include <vector>

#include "dense/system.hpp"
#include "support/device_arrays.hpp"

namespace basalt::test::dense {

/// A call of a dense routine, with its data on the host.
struct Job {
  Form form;
  /// Of equal sizes. A longer batch repeats them in turn.
  std::vector<System> members{};
  Index count = std::ssize(members);
  Placement placement{};
  bool wants_info = true;
};

struct SizedArgument : ArrayArgument {
  Index rows = 0;
  Index columns = 0;
};

/// The arguments of a dense routine, in any precision.
struct Arguments {
  Form form;
  Precision precision;
  SizedArgument a{};
  SizedArgument b{};
  SizedArgument pivots{};
  SizedArgument tau{};
  SizedArgument log_abs{};
  SizedArgument sign{};
  SizedArgument info{};

  void call(const Queue& queue) const;
  [[nodiscard]] Problem problem() const;
};

/// The Problem that the library makes of a call, whose B has `nrhs` columns, or rows on the right side.
Problem problem_of(const Form& form, Precision precision, Index rows, Index columns, Index reflectors,
                   Index nrhs, Index count);

/// A job's data on a device.
class DeviceJob {
 public:
  DeviceJob(const Queue& queue, Precision precision, const Job& job);

  /// Enqueues the copies that give every array its first values.
  void upload();
  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  /// The job's members as they now are. Throws a Mismatch if anything but an output has changed, or if
  /// repeats of a member differ.
  [[nodiscard]] std::vector<System> download() const;

  std::vector<System> run(const Queue& queue) {
    upload();
    arguments_.call(queue);
    return download();
  }

 private:
  /// An array, and how a member takes its values back.
  struct Part {
    DeviceArrays arrays;
    ArrayArgument argument;
    std::function<void(System&, const Bytes&)> decode;
    bool is_output;
    Index member_bytes;
  };

  /// Each member, or only the distinct ones if that is quick to tell and their repeats have the same bytes.
  [[nodiscard]] std::vector<Bytes> members_of(const Part& part) const;

  Queue queue_;
  Job job_;
  std::vector<Part> parts_;
  Arguments arguments_;
};

}  // namespace basalt::test::dense
