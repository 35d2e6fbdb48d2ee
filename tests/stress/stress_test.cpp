// Random calls of every routine, shape, placement and variant, among neighbours with special values. Each
// test runs BASALT_STRESS_CALLS of them, and --gtest_random_seed draws others.
#include <limits>

#include "band/fixture.hpp"
#include "blas/fixture.hpp"
#include "dense/fixture.hpp"

namespace basalt::test {
namespace {

template <class Fixture>
class Stress : public Fixture {
 protected:
  /// From 1 to `most`, as often of one magnitude as of another.
  Index size(Index most) {
    const double limit = static_cast<double>(this->is_emulated() ? std::min<Index>(most, 12) : most);
    return static_cast<Index>(std::pow(limit + 1, this->random().real(0, 1)));
  }

  void make_special(Matrix& matrix) {
    const Arithmetic arithmetic(this->precision());
    const Number special =
        this->random().pick(std::array<Number, 3>{0, not_a_number, std::numeric_limits<double>::infinity()});
    const Index rarity = size(30);
    matrix.scale(
        this->random().pick(std::array{0, arithmetic.min_exponent - 5, arithmetic.max_exponent - 12}));
    for (Number& entry : matrix.entries()) {
      if (this->random().integer(1, rarity) == 1) entry = special;
    }
  }
};

BASALT_SUITE(BandStress, Stress<BandTest>, "");

TEST_P(BandStress, RandomCalls) {
  repeat([&] {
    const Call call = random().pick(band_calls);
    const Index n = size(150);
    const Shape shape{call.routine == Routine::Gbtrf && random().integer(0, 1) == 0 ? size(150) : n, n,
                      size(70) - 1, size(70) - 1};
    Case sizes{shape, size(12), size(40), random().pick(placements)};
    if (sizes.nrhs == 1 && sizes.count > 1 && random().integer(0, 2) == 0)
      sizes.placement = random().pick(placements_with_increments);
    check_random(call, sizes);

    BandJob regular = job_for(call, random_systems(call, shape, sizes.nrhs, 2));
    regular.count = std::max<Index>(sizes.count, 2);
    regular.placement = sizes.placement;
    BandJob special = regular;
    make_special(special.members[0].ab);
    check_same_bits(regular, special, {1});
  });
}

BASALT_SUITE(DenseStress, Stress<dense::DenseTest>, "");

TEST_P(DenseStress, RandomCalls) {
  repeat([&] {
    const auto [n, m] = std::minmax({size(90), size(90)});
    const dense::Case call{random().pick(dense::forms), {m, n, size(12)}};
    const Placement placement = random().pick(placements);
    check_random(call, size(40), placement);

    dense::Job regular = random_job(call, 2);
    regular.placement = placement;
    dense::Job special = regular;
    make_special(special.members[0].a);
    check_same_bits(regular, special, {1});
  });
}

BASALT_SUITE(BlasStress, Stress<BlasTest>, "");

TEST_P(BlasStress, RandomCalls) {
  repeat([&] {
    check(random_job(random_options(random().pick(blas_routines)), {size(130), size(130), size(130)}));
  });
}

}  // namespace
}  // namespace basalt::test
