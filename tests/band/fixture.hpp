#pragma once

#include <functional>
#include <vector>

#include "band/generators.hpp"
#include "band/job.hpp"
#include "band/oracle.hpp"
#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {

/// The sizes of a call on random matrices.
struct Case {
  Shape shape;
  Index nrhs = 1;
  Index count = 1;
  Placement placement{};
};

/// A routine, and for gbtrs its operation.
struct Call {
  Routine routine;
  Op op = Op::NoTrans;
};

inline constexpr std::array band_calls{Call{Routine::Gbtrf}, Call{Routine::Gbsv}, Call{Routine::Gbtrs},
                                       Call{Routine::Gbtrs, Op::Trans}, Call{Routine::Gbtrs, Op::ConjTrans}};

class BandTest : public BackendTest {
 protected:
  using MemberCheck = std::function<void(Index member, const BandSystem& result)>;

  /// Runs a job with every variant, and checks each member's result.
  void check(const BandJob& job, const MemberCheck& check_member);

  /// With every variant, the listed members must end with the same bits in both jobs.
  void check_same_bits(const BandJob& first, const BandJob& second, const std::vector<Index>& members);

  /// The job that makes a call on these systems. gbtrs gets LAPACK's factors.
  [[nodiscard]] static BandJob job_for(Call call, std::vector<BandSystem> systems);

  /// Checks a call on regular systems against LAPACK and against the definitions.
  void check_regular(Call call, const std::vector<BandSystem>& systems, Index count,
                     const Placement& placement = {});
  void check_random(Call call, const Case& sizes);

  std::vector<BandSystem> random_systems(Call call, const Shape& shape, Index nrhs, Index count);

  /// All of the cases, or on the emulator a share that differs with the precision, in shorter batches.
  [[nodiscard]] static std::vector<Case> affordable(const std::vector<Case>& cases);

  /// A few shapes that between them reach each schedule of each back end.
  [[nodiscard]] static std::vector<Shape> typical_shapes();
};

}  // namespace basalt::test
