// The pivot rule, where rounding cannot excuse a difference from LAPACK.
#include "band/fixture.hpp"

namespace basalt::test {
namespace {

class PivotTest : public BandTest {
 protected:
  static std::vector<Case> cases() {
    std::vector<Case> all;
    for (const Index kl : {1, 2, 3, 4, 5, 8, 12, 16, 17, 24, 31, 32, 33, 65}) {
      for (const Index ku : {kl, kl / 3}) all.push_back({square(2 * kl + ku + 9, kl, ku), 1, 5});
    }
    return affordable(all);
  }
};

BASALT_SUITE(BandPivots, PivotTest, "");

TEST_P(BandPivots, ExactTiesGoToTheFirstRow) {
  for (const Case& sizes : cases()) {
    std::vector<BandSystem> systems;
    for (Index member = 0; member < std::max<Index>(sizes.count, 2); ++member) {
      systems.push_back(with_right_hand_sides(random(), tied_band(random(), sizes.shape, member == 1), 1));
    }
    const std::vector<BandSystem> expected = job_for({Routine::Gbtrs}, systems).members;
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbsv}) {
      check(job_for({routine}, systems),
            [&](Index member, const BandSystem& result) { require_equal_factors(expected[member], result); });
    }
  }
}

TEST_P(BandPivots, TheLastBitDecides) {
  for (const Case& sizes : cases()) {
    std::vector systems(sizes.count, BandSystem(sizes.shape));
    for (BandSystem& system : systems) {
      system = with_right_hand_sides(random(), last_bit_band(random(), sizes.shape), 1);
    }
    const std::vector<BandSystem> expected = job_for({Routine::Gbtrs}, systems).members;
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbsv}) {
      check(job_for({routine}, systems), [&](Index member, const BandSystem& result) {
        for (Index j = 0; j < sizes.shape.n; j += sizes.shape.kl + 1) {
          const Pivot wanted = expected[member].pivots[j];
          require(result.pivots[j] == wanted, "ipiv[{}] = {}, not {}", j, result.pivots[j], wanted);
        }
      });
    }
  }
}

// Every test of gbtrs solves with LAPACK's factors. This is the other way round.
TEST_P(BandPivots, LapackSolvesWithOurFactors) {
  for (const Shape& shape : typical_shapes()) {
    const std::vector<BandSystem> systems = random_systems({Routine::Gbsv}, shape, 2, 2);
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbsv}) {
      check(job_for({routine}, systems), [&](Index member, BandSystem factors) {
        require_factors(precision(), systems[member], factors);
        factors.b = systems[member].b;
        for (const Op op : {Op::NoTrans, Op::Trans, Op::ConjTrans}) {
          require_solution(precision(), op, systems[member], lapack_gbtrs(precision(), op, factors).b);
        }
      });
    }
  }
}

}  // namespace
}  // namespace basalt::test
