#include <algorithm>
#include <array>
#include <numbers>

#include "dense/lapack.hpp"
#include "structured/support.hpp"
#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

/// The diagonals are rows, so that a placement's padding becomes their increment.
struct Tridiagonal {
  Matrix lower;
  Matrix diagonal;
  Matrix upper;

  explicit Tridiagonal(Index n, Number below = 0, Number on = 0, Number above = 0)
      : lower(1, std::max<Index>(n - 1, 0), below), diagonal(1, n, on), upper(1, lower.columns(), above) {}

  [[nodiscard]] Index order() const { return diagonal.columns(); }
  [[nodiscard]] Number operator()(Index i, Index j) const {
    return i == j ? diagonal(0, i) : i > j ? lower(0, j) : upper(0, i);
  }
};

struct Layouts {
  Index nrhs = 1;
  Index count = 3;
  Placement placement{};
  /// Whether B goes as a VectorBatch.
  bool has_vector = false;
  int roundings = 4;
};

class TridiagonalTest : public BackendTest {
 protected:
  Tridiagonal random_matrix(Index n) {
    Tridiagonal a(n);
    for (Matrix* part : {&a.lower, &a.diagonal, &a.upper}) *part = random().matrix(1, part->columns());
    return a;
  }

  /// The batch repeats `members`. B is random, times 2^`exponent`.
  void check(const std::vector<Tridiagonal>& members, const Layouts& layouts, int exponent = 0) {
    const Index n = members.front().order();
    std::vector<Matrix> b;
    std::vector<Info> expected;
    for (const Tridiagonal& a : members) {
      b.push_back(random().matrix(n, layouts.nrhs));
      b.back().scale(exponent);
      b.back().decode(precision(), b.back().encode(precision()));
      expected.push_back(dense::lapack::gtsv_info(a.lower, a.diagonal, a.upper));
    }
    const Problem problem{Routine::Gtsv, precision(), Op::NoTrans, n, n, 1, 1, layouts.nrhs, layouts.count};
    for_each_variant(problem, layouts.placement.name, [&](const Queue& forced) {
      const auto [x, info] = solve(forced, members, b, layouts);
      for (std::size_t member = 0; member < info.size(); ++member) {
        const Info wanted = expected[member % members.size()];
        require(info[member] == wanted, "member {} has info {}, not {}", member, info[member], wanted);
      }
      for (std::size_t member = 0; member < x.size(); ++member) {
        const std::size_t of_a = layouts.placement.shares_inputs ? 0 : member;
        info[member] == 0
            ? require_solution(precision(), members[of_a], 1, b[member], x[member], layouts.roundings)
            : require_nan(x[member]);
      }
    });
  }

  void check_random(Index n, const Layouts& layouts) {
    check({random_matrix(n), random_matrix(n), random_matrix(n)}, layouts);
  }

 private:
  static std::pair<std::vector<Matrix>, std::vector<Info>> solve(const Queue& queue,
                                                                 const std::vector<Tridiagonal>& members,
                                                                 std::vector<Matrix> b,
                                                                 const Layouts& layouts) {
    const Index n = members.front().order();
    const auto place = [&](Operand operand) {
      if (layouts.placement.shares_inputs && !operand.is_output) operand.members.resize(1);
      return DeviceArrays(queue, std::move(operand), layouts.count, layouts.placement);
    };
    const auto diagonal_of = [&](std::string_view name, Matrix Tridiagonal::* part) {
      std::vector<Matrix> parts;
      parts.reserve(members.size());
      for (const Tridiagonal& member : members) parts.push_back(member.*part);
      return place(operand_of(name, precision(), parts));
    };
    const auto turn = [&](std::vector<Matrix>& matrices) {
      for (Matrix& matrix : matrices) matrix = layouts.has_vector ? transposed(matrix, false) : matrix;
    };
    turn(b);
    std::array arrays{diagonal_of("dl", &Tridiagonal::lower), diagonal_of("d", &Tridiagonal::diagonal),
                      diagonal_of("du", &Tridiagonal::upper),
                      place(operand_of("b", precision(), b, everywhere))};
    for (DeviceArrays& array : arrays) array.upload();
    Buffer<Info> info(queue, std::vector<Info>(layouts.count, -77));
    with_scalar(precision(), [&]<class T>() {
      const auto vector = [&](int which, Index size) {
        const ArrayArgument array = arrays.at(which).argument();
        return VectorBatch<T>{array.batch<T>(), std::max<Index>(size, 0), array.ld};
      };
      const TridiagonalBatch<const T> a{vector(0, n - 1), vector(1, n), vector(2, n - 1)};
      const VectorBatch<T> rhs = vector(3, n);
      const std::span<Info> outcomes(info.data(), layouts.count);
      if (layouts.has_vector) return gtsv(queue, a, rhs, outcomes);
      gtsv(queue, a, MatrixBatch<T>{rhs.members, n, layouts.nrhs, rhs.increment}, outcomes);
    });
    for (const DeviceArrays& array : std::span(arrays).first(3)) array.require_unchanged();
    std::vector<Matrix> x = distinct_results(arrays[3], precision(), b);
    turn(x);
    return {x, info.to_host()};
  }
};

BASALT_SUITE(GtsvSmoke, TridiagonalTest, "");
BASALT_SUITE(Gtsv, TridiagonalTest, "");
BASALT_SUITE(GtsvStress, TridiagonalTest, "");

TEST_P(GtsvSmoke, ShortAndLongSystems) {
  check_random(13, {.nrhs = 2, .count = 5});
  check_random(600, {.count = 2});
}

TEST_P(Gtsv, OrdersAroundEachBoundary) {
  for (const Index n : {0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 63, 256, 257})
    check_random(n, {.count = n < 20 ? 37 : 4});
  for (const Index n : {1025, 2049}) check_random(n, {.count = 1});
  // On the CPU, only segments far from both ends move as whole packs.
  if (!is_emulated()) check_random(13'000, {.nrhs = 2, .count = 2});
}

TEST_P(Gtsv, EveryPlacement) {
  for (const Placement& placement : placements) {
    check_random(11, {.nrhs = 3, .count = 6, .placement = placement});
    check_random(21, {.count = 35, .placement = placement, .has_vector = true});
  }
  check_random(19, {.count = 40, .placement = {.name = "shared", .shares_inputs = true}});
  if (!is_emulated()) check_random(13'000, {.count = 2, .placement = placements.back(), .has_vector = true});
}

TEST_P(GtsvStress, RandomCalls) {
  repeat([&] {
    const bool has_vector = random().integer(0, 1) == 0;
    check_random(random().integer(1, 300), {.nrhs = has_vector ? 1 : random().integer(0, 4),
                                            .count = random().integer(1, 20),
                                            .placement = random().pick(placements),
                                            .has_vector = has_vector});
  });
}

// Every block of odd order is singular, so a method that inverts its parts fails here.
TEST_P(Gtsv, ZeroDiagonals) {
  for (const Index n : {2, 10, 602}) check({Tridiagonal(n, 1, 0, -1), Tridiagonal(n, 1, 0, 1)}, {.count = 2});
}

// In LAPACK's order, one row of these is swapped along for thousands of steps, and gathers their errors.
TEST_P(Gtsv, IndefiniteToeplitzMatricesStayAccurate) {
  const Index n = is_emulated() ? 700 : 20'000;
  for (const double diagonal : {-1.9, -0.3, 1.1, std::numbers::sqrt2})
    check({Tridiagonal(n, 1, rounded(precision(), diagonal), 1)}, {.count = 1, .roundings = 30});
}

// The inverse of the second member is beyond the range of the type. Its solution is exact in LAPACK's order.
TEST_P(Gtsv, PivotsThatUnderflowOnlyInPartsDoNoHarm) {
  constexpr Index count = 3;
  for (const Index n : {70, 2100}) {
    with_scalar(precision(), [&]<class T>() {
      using Vectors = VectorBatch<T>;
      std::vector<T> above(n * count, T(-0.5));
      std::fill_n(above.begin() + n, n, T(-0x1p16));
      std::vector<T> solution(n * count + 1);
      std::vector<T> b(n * count);
      for (Index i = n * count - 1; i >= 0; --i) {
        solution[i] = i / n == 1 || i % n == 0 ? T(random().integer(1, 9)) : T(0);
        b[i] = solution[i] + ((i + 1) % n == 0 ? T(0) : above[i] * solution[i + 1]);
      }
      solution.pop_back();
      Buffer<T> lower(queue(), std::vector<T>(n * count));
      Buffer<T> diagonal(queue(), std::vector<T>(n * count, T(1)));
      Buffer<T> upper(queue(), above);
      for_each_variant(
          {Routine::Gtsv, precision(), Op::NoTrans, n, n, 1, 1, 1, count}, "", [&](const Queue& on) {
            Buffer<T> x(on, b);
            Buffer<Info> info(on, std::vector<Info>(count, -1));
            gtsv(on,
                 {Vectors{strided(lower.data(), n, count), n - 1}, Vectors::packed(diagonal.data(), n, count),
                  Vectors{strided(upper.data(), n, count), n - 1}},
                 Vectors::packed(x.data(), n, count), std::span(info.data(), count));
            require(info.to_host() == std::vector<Info>(count), "info = {}", info.to_host()[1]);
            require(x.to_host() == solution, "a solution of order {} is wrong", n);
          });
    });
  }
}

TEST_P(Gtsv, SingularMembersHaveLapacksInfoAndSpareTheOthers) {
  for (const Index n : {6, 40, 530}) {
    const Index at = random().integer(1, n - 2);
    Tridiagonal zero_column = random_matrix(n);
    zero_column.upper(0, at - 1) = zero_column.diagonal(0, at) = zero_column.lower(0, at) = 0;
    Tridiagonal zero_row(n, 1, 4, 1);
    zero_row.lower(0, at - 1) = zero_row.diagonal(0, at) = zero_row.upper(0, at) = 0;
    // 49 times its reciprocal is not 1.
    Tridiagonal floating(n, -49, 98, -49);
    floating.diagonal(0, 0) = floating.diagonal(0, n - 1) = 49;
    const std::vector members{random_matrix(n), zero_column, zero_row, floating, Tridiagonal(n)};
    for (const Index nrhs : {0, 2}) check(members, {.nrhs = nrhs, .count = n < 100 ? 11 : 5});
  }
}

TEST_P(Gtsv, EntriesNearOverflowAndUnderflow) {
  const Arithmetic arithmetic(precision());
  for (const int exponent : {arithmetic.max_exponent - 12, arithmetic.min_exponent + 12}) {
    Tridiagonal a(27, 1, 3, -2);
    for (Matrix* part : {&a.lower, &a.diagonal, &a.upper}) part->scale(exponent);
    check({a}, {.count = 2}, exponent);
  }
}

TEST_P(Gtsv, MisuseNamesTheArgument) {
  with_scalar(precision(), [&]<class T>() {
    Buffer<T> memory(queue(), 64);
    Buffer<Info> info(queue(), 2);
    const auto vector = [&](Index size, Index increment = 1, Index stride = 8) {
      return VectorBatch<T>{strided(memory.data(), stride, 2), size, increment};
    };
    const auto refused = [&](const TridiagonalBatch<const T>& a, const VectorBatch<T>& b) {
      return std::string(error_from([&] { gtsv(queue(), a, b, std::span(info.data(), 2)); }).argument());
    };
    EXPECT_EQ(refused({vector(4), vector(4), vector(3)}, vector(4)), "a.lower.size");
    EXPECT_EQ(refused({vector(3), vector(4, 0), vector(3)}, vector(4)), "inc_d");
    EXPECT_EQ(refused({vector(3), vector(4), {strided<T>(nullptr, 8, 2), 3}}, vector(4)), "du");
    EXPECT_EQ(refused({vector(3), vector(4), vector(3)}, vector(5)), "b.size");
    EXPECT_EQ(refused({vector(3), vector(4), vector(3)}, vector(4)), "b");
    EXPECT_EQ(refused({vector(3), vector(4), vector(3)}, vector(4, 2, 2)), "stride_b");
  });
}

}  // namespace
}  // namespace basalt::test
