// The kernels that can serve a problem, for tuners and tests. Other programs need none of this.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace basalt {

enum class Routine : char { Gbtrf, Gbtrs, Gbsv };

/// All that the choice of kernel depends on, besides the device.
struct Problem {
  Routine routine = Routine::Gbtrf;
  Precision precision = Precision::D;
  Op op = Op::NoTrans;
  Index m = 0;
  Index n = 0;
  Index kl = 0;
  Index ku = 0;
  Index nrhs = 0;
  Index count = 0;
};

/// A kernel and its parameters. A parameter that the kernel lacks is 0.
struct Variant {
  std::string_view kernel;
  /// Threads that work on one member.
  int threads = 0;
  /// Members that one team works on.
  int members = 0;
  /// Columns, of the matrix or of the right-hand sides, taken at a time.
  int block = 0;

  friend bool operator==(const Variant&, const Variant&) = default;
};

/// Every variant that can run `problem` on the queue's device.
BASALT_API std::vector<Variant> variants(const Queue& queue, const Problem& problem);

/// The variant that a call on `queue` runs.
BASALT_API Variant chosen_variant(const Queue& queue, const Problem& problem);

/// The routine's BLAS or LAPACK name.
BASALT_API std::string_view to_string(Routine routine);

/// For example "thread members=8".
BASALT_API std::string to_string(const Variant& variant);

}  // namespace basalt
