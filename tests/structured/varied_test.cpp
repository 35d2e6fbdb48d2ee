// Members of different sizes, checked by their residuals.
#include <basalt/varied.hpp>

#include <algorithm>
#include <deque>

#include "dense/lapack.hpp"
#include "structured/support.hpp"
#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

/// Matrices on a device, each in an array of its own with a row of padding. An empty one has no array.
class Scattered {
 public:
  Scattered(const Queue& queue, Precision precision, const std::vector<Matrix>& members)
      : queue_(queue), precision_(precision), members_(members), addresses_(queue, 0), sizes_(queue, 0) {
    std::vector<std::byte*> addresses;
    for (const Matrix& member : members) {
      const Placement padded{.guard = 4, .ld_padding = 1};
      DeviceArrays& arrays =
          arrays_.emplace_back(queue, operand_of("a", precision, {&member, 1}, everywhere), 1, padded);
      arrays.upload();
      addresses.push_back(member.entries().empty() ? nullptr : arrays.argument().base);
    }
    addresses_ = Buffer(queue, addresses);
    set_sizes(0, 0);
  }

  /// Gives one member a leading dimension that is `shortfall` too small for its padding.
  void set_sizes(Index member, Index shortfall) {
    std::vector<Index> sizes;
    sizes.reserve(3 * members_.size());
    for (const Matrix& each : members_) sizes.push_back(each.rows());
    for (const Matrix& each : members_) sizes.push_back(each.columns());
    for (const Matrix& each : members_) sizes.push_back(each.rows() + 1);
    sizes[2 * count() + member] -= shortfall;
    sizes_ = Buffer(queue_, sizes);
  }

  template <class T>
  [[nodiscard]] VariedMatrices<T> view() {
    return {pointers(reinterpret_cast<T* const*>(addresses_.data()), count()), per_member(sizes_.data()),
            per_member(sizes_.data() + count()), per_member(sizes_.data() + 2 * count())};
  }
  [[nodiscard]] Matrix result(Index member) const {
    return distinct_results(arrays_[member], precision_, {&members_[member], 1}).front();
  }

 private:
  [[nodiscard]] Index count() const { return std::ssize(members_); }

  Queue queue_;
  Precision precision_;
  std::vector<Matrix> members_;
  std::deque<DeviceArrays> arrays_;
  Buffer<std::byte*> addresses_;
  Buffer<Index> sizes_;
};

enum class Family : char { BandLu, Lu, Cholesky };

class VariedTest : public BackendTest {
 protected:
  static constexpr Index count = 12;
  static constexpr Index singular = 4;
  static constexpr Index misdescribed = 7;
  static constexpr Index largest = 14;

  [[nodiscard]] Index order_of(Index member) const { return orders_.at(member); }

  void draw_orders() {
    for (Index member = 0; member < count; ++member)
      orders_.at(member) = random().integer(member == singular || member == misdescribed ? 5 : 0, largest);
  }

  /// With `op`, factors and then solves. Otherwise does both in one call.
  void check_solves(Family family, Uplo uplo, std::optional<Op> op) {
    std::vector<Matrix> a;
    std::vector<Matrix> stored;
    std::vector<Matrix> b;
    std::vector<Index> widths;
    for (Index member = 0; member < count; ++member) {
      const Index n = order_of(member);
      const Index kl = family == Family::BandLu ? n % 3 : n;
      a.push_back(random_matrix(n, kl, family));
      for (Index i = 0; member == singular && i < n; ++i) a.back()(i, 2) = a.back()(2, i) = 0;
      stored.push_back(family == Family::BandLu ? band_of(a.back(), kl) : a.back());
      b.push_back(random().matrix(n, n == 3 ? 0 : 1 + n % 2));
      widths.push_back(kl);
    }
    Scattered of_a(queue(), precision(), stored);
    Scattered of_b(queue(), precision(), b);
    of_a.set_sizes(misdescribed, 2);
    Buffer<Index> kl(queue(), widths);
    Buffer<Pivot> ipiv(queue(), count * largest);
    Buffer<Info> outcomes(queue(), std::vector<Info>(count, -77));
    with_scalar(precision(), [&]<class T>() {
      const VariedMatrices<T> dense = of_a.view<T>();
      const VariedMatrices<T> x = of_b.view<T>();
      const VariedBands<T> band{dense.members, dense.columns, dense.columns, per_member(kl.data()), ku,
                                dense.ld};
      const Batch<Pivot> pivots = strided(ipiv.data(), largest, count);
      const std::span<Info> info(outcomes.data(), count);
      if (!op) {
        if (family == Family::BandLu) return varied::gbsv(queue(), band, pivots, x, info);
        return family == Family::Lu ? varied::gesv(queue(), dense, pivots, x, info)
                                    : varied::posv(queue(), uplo, dense, x, info);
      }
      if (family == Family::BandLu) {
        varied::gbtrf(queue(), band, pivots, info);
        varied::gbtrs(queue(), *op, band, pivots, x, info);
      } else if (family == Family::Lu) {
        varied::getrf(queue(), dense, pivots, info);
        varied::getrs(queue(), *op, dense, pivots, x, info);
      } else {
        varied::potrf(queue(), uplo, dense, info);
        varied::potrs(queue(), uplo, dense, x, info);
      }
    });

    const std::vector<Info> info = outcomes.to_host();
    for (Index member = 0; member < count; ++member) {
      EXPECT_EQ(info[member], member == singular       ? 3
                              : member == misdescribed ? bad_sizes
                                                       : 0)
          << "member " << member;
      const Matrix x = of_b.result(member);
      if (member == singular) {
        require_nan(x);
      } else if (member == misdescribed) {
        EXPECT_TRUE(identical(x, b[member]) && identical(of_a.result(member), stored[member]));
      } else {
        const Matrix applied =
            op.value_or(Op::NoTrans) == Op::NoTrans ? a[member] : transposed(a[member], op == Op::ConjTrans);
        require_solution(precision(), applied, order_of(member), b[member], x);
      }
    }
  }

 private:
  static constexpr Index ku = 2;
  /// Several members share a shape, and one is empty.
  std::array<Index, count> orders_{5, 0, 1, 5, 5, largest, 2, 6, 9, 5, 3, 5};

  Matrix random_matrix(Index n, Index kl, Family family) {
    Matrix a = random().matrix(n, n);
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < n; ++i) {
        if (family == Family::BandLu && (i - j > kl || j - i > ku)) a(i, j) = 0;
        if (family == Family::Cholesky && i <= j)
          a(i, j) = i == j ? static_cast<double>(2 * n) : rounded(precision(), std::conj(a(j, i)));
      }
    }
    return a;
  }

  static Matrix band_of(const Matrix& a, Index kl) {
    Matrix ab(band_rows(kl, ku), a.columns(), rounded(precision(), not_a_number));
    for (Index j = 0; j < a.columns(); ++j) {
      for (Index i = std::max<Index>(j - ku, 0); i <= std::min(j + kl, a.rows() - 1); ++i)
        ab(kl + ku + i - j, j) = a(i, j);
    }
    return ab;
  }
};

BASALT_SUITE(VariedSmoke, VariedTest, "");
BASALT_SUITE(Varied, VariedTest, "");

TEST_P(VariedSmoke, SolvesInOneCall) {
  for (const Family family : {Family::BandLu, Family::Lu, Family::Cholesky})
    check_solves(family, Uplo::Upper, std::nullopt);
}

TEST_P(Varied, SolvesWithFactors) {
  for (const Op op : {Op::NoTrans, Op::Trans, Op::ConjTrans}) {
    for (const Family family : {Family::BandLu, Family::Lu}) check_solves(family, Uplo::Lower, op);
  }
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) check_solves(Family::Cholesky, uplo, Op::NoTrans);
}

TEST_P(Varied, RandomOrders) {
  for (int turn = 0; turn < (is_emulated() || is_openmp() ? 2 : 50); ++turn) {
    draw_orders();
    check_solves(random().pick(std::array{Family::BandLu, Family::Lu, Family::Cholesky}),
                 random().pick(std::array{Uplo::Lower, Uplo::Upper}),
                 random().pick(std::array<std::optional<Op>, 2>{std::nullopt, Op::NoTrans}));
  }
}

TEST_P(Varied, Products) {
  for (const auto& [op_a, op_b] : {std::pair(Op::NoTrans, Op::NoTrans), {Op::ConjTrans, Op::Trans}}) {
    std::vector<Matrix> a;
    std::vector<Matrix> b;
    std::vector<Matrix> c;
    for (Index member = 0; member < count; ++member) {
      const Index m = order_of(member);
      const Index n = m == largest ? 40 : m + 1;
      const Index k = m % 3;
      a.push_back(op_a == Op::NoTrans ? random().matrix(m, k) : random().matrix(k, m));
      b.push_back(op_b == Op::NoTrans ? random().matrix(k, n) : random().matrix(n, k));
      c.push_back(random().matrix(m, n));
    }
    const Matrix alpha = random().matrix(count, 1);
    Buffer<std::byte> alphas(queue(), alpha.encode(precision()));
    std::array operands{Scattered(queue(), precision(), a), Scattered(queue(), precision(), b),
                        Scattered(queue(), precision(), c)};
    operands[2].set_sizes(misdescribed, 2);
    Buffer<Info> outcomes(queue(), std::vector<Info>(count, -77));
    with_scalar(precision(), [&]<class T>() {
      varied::gemm<T>(queue(), op_a, op_b, per_member(reinterpret_cast<const T*>(alphas.data())),
                      operands[0].view<T>(), operands[1].view<T>(), -2, operands[2].view<T>(),
                      {outcomes.data(), count});
    });

    for (Index member = 0; member < count; ++member) {
      EXPECT_EQ(outcomes.to_host()[member], member == misdescribed ? bad_sizes : 0);
      const Matrix result = operands[2].result(member);
      const Matrix product = a[member].entries().empty()
                                 ? Matrix(result.rows(), result.columns())
                                 : dense::lapack::product(a[member], b[member], op_a, op_b);
      for (std::size_t i = 0; i < result.entries().size(); ++i) {
        const Number old = c[member].entries()[i];
        const Number wanted =
            member == misdescribed ? old : alpha(member, 0) * product.entries()[i] - 2.0 * old;
        ASSERT_LE(magnitude(result.entries()[i] - wanted), 32 * Arithmetic(precision()).epsilon)
            << "member " << member;
      }
    }
  }
}

BASALT_SUITE(VariedOnTheHost, BackendTest, "cpu");

TEST_P(VariedOnTheHost, NullAndRepeatedPointersAreRefusedBeforeAnyWrite) {
  std::array<double, 4> a{4, 0, 0, 4};
  const std::array<Index, 2> orders{2, 1};
  std::array<Info, 2> info{-77, -77};
  for (double* const second : {static_cast<double*>(nullptr), a.data()}) {
    const std::array addresses{a.data(), second};
    const Size n = per_member(orders.data());
    const auto call = [&] {
      varied::potrf<double>(queue(), Uplo::Lower, {pointers(addresses.data(), 2), n, n, n}, info);
    };
    EXPECT_EQ(error_from(call).argument(), "a");
    EXPECT_TRUE(a[0] == 4 && info[0] == -77);
  }
}

TEST_P(VariedOnTheHost, AProductOverItsOwnFactorIsRefused) {
  std::array<double, 8> a{1, 2, 3, 4, 5, 6, 7, 8};
  const std::array<double, 8> b = a;
  std::array<Info, 2> info{};
  const auto call = [&] {
    varied::gemm<double>(queue(), Op::NoTrans, Op::NoTrans, 1, {strided(a.data(), 4, 2), 2, 2, 2},
                         {strided(b.data(), 4, 2), 2, 2, 2}, 0, {strided(a.data(), 4, 2), 2, 2, 2}, info);
  };
  EXPECT_EQ(error_from(call).argument(), "c");
  EXPECT_EQ(a, b);
}

BASALT_SUITE(VariedOnADevice, BackendTest, "emulated");

TEST_P(VariedOnADevice, OutputsWithoutAStrideAreRefused) {
  Buffer<double> a(queue(), std::vector{4.0});
  Buffer<Info> info(queue(), 2);
  const auto call = [&] {
    varied::potrf<double>(queue(), Uplo::Lower, {strided(a.data(), 0, 2), 1, 1, 1}, info);
  };
  EXPECT_EQ(error_from(call).argument(), "stride_a");
}

}  // namespace
}  // namespace basalt::test
