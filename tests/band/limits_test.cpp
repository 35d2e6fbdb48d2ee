// Counts and sizes from nothing to past what a GPU's grid holds.
#include "band/fixture.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(BandLimits, BandTest, "");

/// Whole batches in one array each, since these are too long for a BandJob.
class PackedBatch {
 public:
  PackedBatch(const Queue& queue, const Problem& problem, const Bytes& ab, const Bytes& b)
      : problem_(problem),
        first_ab_(queue, ab),
        first_b_(queue, b),
        ab_(queue, first_ab_.size()),
        b_(queue, first_b_.size()),
        pivots_(queue, problem.n * problem.count),
        info_(queue, problem.count) {}

  /// gbtrs takes the factors that the call before it left.
  void call(const Queue& queue, const Problem& problem) {
    if (problem.routine != Routine::Gbtrs) copy(queue, first_ab_.data(), ab_.data(), ab_.size());
    copy(queue, first_b_.data(), b_.data(), b_.size());
    const std::vector<Info> unset(problem.count, BandSystem::unset);
    copy(queue, unset.data(), info_.data(), problem.count);
    const auto packed = [&](void* data, Index rows, Index columns) {
      return ArrayArgument{Layout::Strided, static_cast<std::byte*>(data), rows * columns, problem.count,
                           rows};
    };
    BandArguments{problem, packed(ab_.data(), band_rows(problem.kl, problem.ku), problem.n),
                  packed(pivots_.data(), problem.n, 1), packed(b_.data(), problem.n, 1), info_}
        .call(queue);
    require(std::ranges::count(info_.to_host(), 0) == problem.count, "not every info is 0");
  }

  void require_factors(const Bytes& expected) const { require_equal("factors", ab_.to_host(), expected); }
  void require_solutions(const Bytes& expected) const { require_equal("solution", b_.to_host(), expected); }

 private:
  /// As numbers, since a zero may have either sign.
  void require_equal(std::string_view what, const Bytes& found, const Bytes& expected) const {
    with_scalar(problem_.precision, [&]<class T>() {
      const std::span numbers(reinterpret_cast<const T*>(found.data()), found.size() / sizeof(T));
      const auto wrong =
          std::mismatch(numbers.begin(), numbers.end(), reinterpret_cast<const T*>(expected.data())).first;
      require(wrong == numbers.end(), "member {} has the wrong {}",
              (wrong - numbers.begin()) / (std::ssize(numbers) / problem_.count), what);
    });
  }

  Problem problem_;
  Buffer<std::byte> first_ab_;
  Buffer<std::byte> first_b_;
  Buffer<std::byte> ab_;
  Buffer<std::byte> b_;
  Buffer<Pivot> pivots_;
  Buffer<Info> info_;
};

TEST_P(BandLimits, MoreMembersThanAGridHasBlocks) {
  const std::vector<Index> counts =
      is_emulated() ? std::vector<Index>{300} : std::vector<Index>{65'537, is_on_gpu() ? 524'281 : 1000};
  for (const Index count : counts) {
    // [[1, 1 + t], [2, 2 t]] has pivots 2 and 1, so that all arithmetic is exact.
    Matrix ab(band_rows(1, 1), 2 * count);
    Matrix x(2, count);
    Matrix b(2, count);
    for (Index member = 0; member < count; ++member) {
      const auto t = static_cast<double>(member % 7);
      ab(2, 2 * member) = 1;
      ab(3, 2 * member) = 2;
      ab(1, 2 * member + 1) = 1 + t;
      ab(2, 2 * member + 1) = 2 * t;
      x(0, member) = static_cast<double>(member);
      x(1, member) = static_cast<double>(member % 11);
      b(0, member) = x(0, member) + (1 + t) * x(1, member);
      b(1, member) = 2.0 * x(0, member) + 2 * t * x(1, member);
    }
    const Bytes solutions = x.encode(precision());
    const Problem gbtrs{Routine::Gbtrs, precision(), Op::NoTrans, 2, 2, 1, 1, 1, count};
    PackedBatch batch(queue(), gbtrs, ab.encode(precision()), b.encode(precision()));
    for (const Routine routine : {Routine::Gbtrf, Routine::Gbtrs, Routine::Gbsv}) {
      Problem problem = gbtrs;
      problem.routine = routine;
      problem.nrhs = routine == Routine::Gbtrf ? 0 : 1;
      for_each_variant(problem, "all different", [&](const Queue& forced) {
        batch.call(forced, problem);
        if (routine == Routine::Gbtrf) batch.call(queue(), gbtrs);
        batch.require_solutions(solutions);
      });
    }
  }
}

TEST_P(BandLimits, ManyTrianglesAreTheirOwnFactorsEveryTime) {
  const Index on_gpu = precision() == Precision::S ? 1'000'000 : 50'000;
  const Index on_host = is_emulated() ? 20 : 5000;
  const Problem problem{
      Routine::Gbtrf, precision(), Op::NoTrans, 6, 6, 1, 5, 0, is_on_gpu() ? on_gpu : on_host};
  BandSystem triangle(square(6, 1, 5), 0);
  triangle.for_each_entry([&](Index i, Index j) {
    if (i <= j) triangle.a(i, j) = i == j ? 1 : random().number();
  });
  const Bytes member = triangle.ab.encode(precision());
  Bytes all;
  all.reserve(member.size() * problem.count);
  for (Index i = 0; i < problem.count; ++i) all.insert(all.end(), member.begin(), member.end());
  PackedBatch batch(queue(), problem, all, {});
  for_each_variant(problem, "unit triangles", [&](const Queue& queue) {
    for (int repeat = 0; repeat < 2; ++repeat) {
      batch.call(queue, problem);
      batch.require_factors(all);
    }
  });
}

// Races show when many teams, on a GPU or on threads, pivot at once.
TEST_P(BandLimits, CopiesAgreeOnABusyDevice) {
  const Index entries = is_on_gpu() ? 300'000 : 50'000;
  for (const Shape& shape : typical_shapes()) {
    const Index count = is_emulated() ? 11 : 4 + entries / (shape.n * band_rows(shape.kl, shape.ku));
    check_random({Routine::Gbsv}, {shape, 1, count});
  }
}

TEST_P(BandLimits, ManyRightHandSides) {
  for (const Call call : std::span(band_calls).subspan(1)) {
    check_random(call, {square(3, 1, 1), is_emulated() ? 70 : 4096, 2});
  }
  if (is_on_gpu()) check_random({Routine::Gbtrs}, {square(2, 1, 1), 65'537, 1});
}

TEST_P(BandLimits, EmptySizesSetInfo) {
  for (const Call call : band_calls) {
    for (const Shape& shape : {square(0, 0, 0), square(0, 2, 1), Shape{0, 3, 1, 1}, Shape{3, 0, 1, 1}}) {
      if (shape.m != shape.n && call.routine != Routine::Gbtrf) continue;
      BandSystem system(shape);
      system.b = Matrix(shape.n, 2);
      check({call.routine, call.op, {system}, 3}, [](Index /*member*/, const BandSystem& result) {
        require(result.info == 0, "info = {}", result.info);
      });
    }
  }
}

TEST_P(BandLimits, NoMembersNeedNoArrays) {
  for (const Call call : band_calls) {
    const BandArguments arguments{
        {call.routine, precision(), call.op, 3, 3, 1, 1, 1, 0}, {.ld = 4}, {}, {.ld = 3}, {}};
    EXPECT_NO_THROW(arguments.call(queue()));
  }
  EXPECT_NO_THROW(queue().sync());
}

}  // namespace
}  // namespace basalt::test
