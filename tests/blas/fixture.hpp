#pragma once

#include <functional>
#include <initializer_list>

#include "blas/job.hpp"
#include "blas/oracle.hpp"
#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {

class BlasTest : public BackendTest {
 protected:
  using OutputCheck = std::function<void(Index member, const Matrix& output)>;

  /// Runs a job with every variant, and judges each member by the oracle or by `check_output`.
  void check(const BlasJob& job);
  void check(const BlasJob& job, const OutputCheck& check_output);
  static void require_right(const BlasJob& job, const std::vector<Matrix>& outputs);

  /// Random data, packed, with one alpha and one beta that are neither 0 nor 1.
  BlasJob plain_job(const Options& options, const Sizes& sizes, Index count = 3);
  /// Also the count, the scalars and the places in memory are drawn.
  BlasJob random_job(const Options& options, const Sizes& sizes);
  Options random_options(Routine routine) { return random().pick(all_options(routine, precision())); }
  /// One that the routine can take.
  Number random_scalar(const Options& options);

  /// A shape for each kind of kernel.
  static std::vector<Sizes> typical_sizes();
  /// The emulator is slow, so its targets take turns at a sweep's cases and leave out the largest.
  bool takes_turn(const Options& options, const Sizes& sizes);
  /// The same on every back end, for costly cases in which the precision matters little.
  bool takes_share();

 private:
  int turn_ = 0;
};

}  // namespace basalt::test
