// The ends of the exponent range. LAPACK is wrong on some of these, so the answers are known by hand.

#include <numeric>

#include "band/fixture.hpp"
#include "support/flush_to_zero.hpp"

namespace basalt::test {
namespace {

/// Blocks s [[2, 1], [1, 2]] down the diagonal, each with its own s, and B = op(A) times ones.
BandSystem scaled_blocks(Random& random, const Shape& shape, Call call, std::span<const int> exponents) {
  const bool is_complex = Arithmetic(random.precision()).is_complex;
  BandSystem system(shape, 0);
  system.b = Matrix(shape.n, 1);
  for (Index j = 0; j < shape.n; j += 2) {
    const Number direction = is_complex && random.integer(0, 1) == 0 ? Number(1, 1) : Number(1);
    const Number s = random.unit() * direction * std::ldexp(1.0, random.pick(exponents));
    system.a(j, j) = 2.0 * s;
    system.a(j, j + 1) = s;
    system.a(j + 1, j) = call.routine == Routine::Gbtrs ? 0.5 : s;
    system.a(j + 1, j + 1) = (call.routine == Routine::Gbtrs ? 1.5 : 2.0) * s;
    system.b(j, 0) = system.b(j + 1, 0) = 3.0 * (call.op == Op::ConjTrans ? std::conj(s) : s);
  }
  if (call.routine == Routine::Gbtrs) std::iota(system.pivots.begin(), system.pivots.end(), 1);
  return system;
}

void require_blocks_solved(Precision precision, Call call, const BandSystem& result) {
  const double allowed = 8 * Arithmetic(precision).epsilon;
  require(result.info == 0, "info = {}", result.info);
  for (Index i = 0; i < result.shape.n; ++i) {
    const bool solves = call.routine != Routine::Gbtrf;
    const Number found = solves ? result.b(i, 0) : 2.0 * result.a(i | 1, i & ~1);
    require(magnitude(found - 1.0) <= allowed, "{}[{}] = ({}, {}), not 1, with a pivot of size {}",
            solves ? "x" : "2 L", i, found.real(), found.imag(), magnitude(result.a(i, i)));
  }
}

class ScaleTest : public BandTest {
 protected:
  static int subnormal_exponent() { return Arithmetic(precision()).min_exponent - 9; }

  static std::vector<Shape> even_shapes() {
    std::vector<Shape> shapes{square(2, 1, 1)};
    for (const Shape& shape : typical_shapes()) shapes.push_back(square(shape.n & ~1, shape.kl, shape.ku));
    return shapes;
  }

  void check_blocks(const std::vector<int>& exponents) {
    for (const Shape& shape : even_shapes()) {
      for (const Call call : band_calls) {
        const auto draw = [&] { return scaled_blocks(random(), shape, call, exponents); };
        check({call.routine, call.op, {draw(), draw()}}, [&](Index /*member*/, const BandSystem& result) {
          require_blocks_solved(precision(), call, result);
        });
      }
    }
  }
};

BASALT_SUITE(BandScales, ScaleTest, "");

TEST_P(BandScales, SubnormalPivots) {
  const Arithmetic arithmetic(precision());
  check_blocks({subnormal_exponent(), arithmetic.min_exponent - arithmetic.digits + 1});
}

TEST_P(BandScales, PivotsNearOverflow) {
  const int most = Arithmetic(precision()).max_exponent;
  check_blocks({most - 2, most - 3, most - 5});
}

TEST_P(BandScales, PivotsOfEverySizeInOneMatrix) {
  std::vector<int> exponents(Arithmetic(precision()).max_exponent - 1 - subnormal_exponent());
  std::iota(exponents.begin(), exponents.end(), subnormal_exponent());
  check_blocks(exponents);
}

TEST_P(BandScales, TinyPivotsAreStillSwapped) {
  const double normal = Arithmetic(precision()).digits == 53 ? 1e-306 : 1e-37;
  for (const Shape& shape : even_shapes()) {
    std::vector<BandSystem> systems(2, BandSystem(shape));
    std::vector<BandSystem> expected(2, BandSystem(shape, 0));
    for (const Index member : {0, 1}) {
      const Number a = rounded(precision(), member == 0 ? normal : normal / 1e6);
      for (Index j = 0; j < shape.n; ++j) {
        systems[member].a(j ^ 1, j) = expected[member].a(j, j) = a;
        expected[member].pivots[j] = static_cast<Pivot>((j | 1) + 1);
      }
      systems[member].b = Matrix(shape.n, 1, a);
      expected[member].info = 0;
    }
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbsv}) {
      check(job_for({routine}, systems),
            [&](Index member, const BandSystem& result) { require_equal_factors(expected[member], result); });
    }
  }
}

TEST_P(BandScales, RandomMatricesNearBothEnds) {
  const Arithmetic arithmetic(precision());
  for (const Shape& shape : typical_shapes()) {
    const std::vector<BandSystem> systems = random_systems({Routine::Gbsv}, shape, 1, 2);
    BandJob job = job_for({Routine::Gbsv}, systems);
    for (const Index member : {0, 1}) {
      const int exponent = member == 0 ? arithmetic.min_exponent + 8 : arithmetic.max_exponent - 12;
      job.members[member].ab.scale(exponent);
      job.members[member].b.scale(exponent);
    }
    check(job, [&](Index member, const BandSystem& result) {
      require_solution(precision(), Op::NoTrans, systems[member], result.b);
    });
  }
}

#ifdef __SSE__
BASALT_SUITE(BandFlushToZero, ScaleTest, "cpu");

TEST_P(BandFlushToZero, IsClearedAndRestored) {
  for (const Shape& shape : even_shapes()) {
    for (const Call call : {Call{Routine::Gbsv}, random().pick(band_calls)}) {
      const Index enough_for_threads = 20'000 / (shape.n * band_rows(shape.kl, shape.ku));
      const BandJob job{call.routine,
                        call.op,
                        {scaled_blocks(random(), shape, call, std::array{subnormal_exponent()})},
                        call.routine == Routine::Gbsv ? 1 + enough_for_threads : 1};
      DeviceJob on_device(queue(), precision(), job);
      for_each_variant(job.problem(precision()), "flushing to zero", [&](const Queue& queue) {
        on_device.upload();
        while_flushing_to_zero([&] { on_device.arguments().call(queue); });
        require_blocks_solved(precision(), call, on_device.download().front());
      });
    }
  }
}
#endif

}  // namespace
}  // namespace basalt::test
