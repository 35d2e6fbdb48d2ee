// What the nine functions compute, on the host and on each of the caller's devices.
#include <gtest/gtest.h>

#include <array>
#include <cctype>
#include <chrono>
#include <cstdlib>
#include <limits>
#include <thread>

#include "arrays.hpp"

namespace caller {
namespace {

constexpr std::array increments{std::pair{1, 1}, std::pair{3, -2}, std::pair{-1, 5}};

/// Where entry i of a BLAS vector lies.
int place(int i, int size, int increment) { return (increment > 0 ? i : i - size + 1) * increment; }

template <class T>
class OmpBlas : public testing::Test {
 protected:
  /// Calls `check(count, is_batched)` with the default device set to each device in turn, and back again.
  static void on_each_device(const std::function<void(int, bool)>& check) {
    for (const int device : {0, device_count(), device_count() / 2}) {
      SCOPED_TRACE(testing::Message() << "device " << device << " of " << device_count());
      set_default_device(device);
      check(1, false);
      check(5, true);
    }
    set_default_device(0);
  }

  static T entry(Arrays<T>& a, int member, char trans, int i, int j, int ld) {
    const T value = std::toupper(trans) == 'N' ? a(member, i + j * ld) : a(member, j + i * ld);
    if constexpr (!std::is_floating_point_v<T>) {
      if (std::toupper(trans) == 'C') return std::conj(value);
    }
    return value;
  }

  void check_gemm(int count, bool is_batched, char transa, char transb, int m, int n, int k) {
    const int ld = std::max({m, n, k}) + 1;
    Arrays<T> a(ld * ld, count, random_), b((ld + 1) * ld, count, random_), c((ld + 2) * n, count, random_);
    const T alpha = a(0, 0) + T(5);
    const T beta = b(0, 0) - T(5);
    EXPECT_EQ(0, is_batched ? f_.gemm_batched(handle_, transa, transb, m, n, k, alpha, a.all(), ld, b.all(),
                                              ld + 1, beta, c.all(), ld + 2, count)
                            : f_.gemm(handle_, transa, transb, m, n, k, alpha, a.first(), ld, b.first(),
                                      ld + 1, beta, c.first(), ld + 2));
    for (int w = 0; w < count; ++w) {
      for (int e = 0; e < m * n; ++e) {
        T sum = 0;
        for (int l = 0; l < k; ++l)
          sum += entry(a, w, transa, e % m, l, ld) * entry(b, w, transb, l, e / m, ld + 1);
        T& result = c(w, e % m + e / m * (ld + 2));
        result = alpha * sum + beta * result;
      }
    }
    EXPECT_TRUE(a.agrees() && b.agrees() && c.agrees())
        << transa << transb << " " << m << " " << n << " " << k;
  }

  bool gemv_is_right(int count, bool is_batched, char trans, int incx, int incy, std::minstd_rand& random) {
    constexpr int m = 37;
    constexpr int n = 6;
    const int terms = std::toupper(trans) == 'N' ? n : m;
    const int size = m + n - terms;
    Arrays<T> a(40 * n, count, random), x(5 * m, count, random), y(5 * m, count, random);
    Arrays<T> alpha(count, 1, random), beta(count, 1, random);
    const int status = is_batched ? f_.gemv_batched(handle_, trans, m, n, alpha.first(), a.all(), 40, x.all(),
                                                    incx, beta.first(), y.all(), incy, count)
                                  : f_.gemv(handle_, trans, m, n, alpha(0, 0), a.first(), 40, x.first(), incx,
                                            beta(0, 0), y.first(), incy);
    for (int w = 0; w < count; ++w) {
      for (int i = 0; i < size; ++i) {
        T sum = 0;
        for (int l = 0; l < terms; ++l) sum += entry(a, w, trans, i, l, 40) * x(w, place(l, terms, incx));
        T& result = y(w, place(i, size, incy));
        result = alpha(0, w) * sum + beta(0, w) * result;
      }
    }
    return status == 0 && a.agrees() && x.agrees() && y.agrees();
  }

  Functions<T> f_ = functions<T>();
  int handle_ = -1;
  std::minstd_rand random_;
};

using Types = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(OmpBlas, Types, );

TYPED_TEST(OmpBlas, Gemm) {
  this->on_each_device([&](int count, bool is_batched) {
    for (const char transa : {'N', 't', 'C'}) {
      for (const char transb : {'n', 'T', 'c'}) this->check_gemm(count, is_batched, transa, transb, 3, 5, 4);
    }
    this->check_gemm(count, is_batched, 'T', 'N', 19, 33, 21);
    this->check_gemm(count, is_batched, 'N', 'N', 4, 3, 0);
  });
}

TYPED_TEST(OmpBlas, Gemv) {
  this->on_each_device([&](int count, bool is_batched) {
    for (const char trans : {'N', 'n', 'T', 'C'}) {
      for (const auto& [incx, incy] : increments) {
        EXPECT_TRUE(this->gemv_is_right(count, is_batched, trans, incx, incy, this->random_))
            << trans << incx;
      }
    }
  });
}

TYPED_TEST(OmpBlas, GerDoesNotConjugate) {
  this->on_each_device([&](int count, bool is_batched) {
    for (const auto& [incx, incy] : increments) {
      Arrays<TypeParam> x(40, count, this->random_), y(40, count, this->random_),
          a(9 * 4, count, this->random_);
      Arrays<TypeParam> alpha(count, 1, this->random_);
      EXPECT_EQ(0, is_batched ? this->f_.ger_batched(this->handle_, 7, 4, alpha.first(), x.all(), incx,
                                                     y.all(), incy, a.all(), 9, count)
                              : this->f_.ger(this->handle_, 7, 4, alpha(0, 0), x.first(), incx, y.first(),
                                             incy, a.first(), 9));
      for (int w = 0; w < count; ++w) {
        for (int e = 0; e < 7 * 4; ++e) {
          a(w, e % 7 + e / 7 * 9) += alpha(0, w) * x(w, place(e % 7, 7, incx)) * y(w, place(e / 7, 4, incy));
        }
      }
      EXPECT_TRUE(x.agrees() && y.agrees() && a.agrees()) << incx;
    }
  });
}

TYPED_TEST(OmpBlas, Copy) {
  this->on_each_device([&](int count, bool is_batched) {
    for (const auto& [incx, incy] : increments) {
      Arrays<TypeParam> x(99, count, this->random_), y(99, count, this->random_);
      EXPECT_EQ(0, is_batched ? this->f_.copy_batched(this->handle_, 11, x.all(), incx, y.all(), incy, count)
                              : this->f_.copy(this->handle_, 11, x.first(), incx, y.first(), incy));
      for (int e = 0; e < 11 * count; ++e)
        y(e / 11, place(e % 11, 11, incy)) = x(e / 11, place(e % 11, 11, incx));
      EXPECT_TRUE(x.agrees() && y.agrees()) << incx;

      EXPECT_EQ(0,
                this->f_.copy_batched_offset(this->handle_, 11, x.all(), 13, incx, y.all(), 22, incy, count));
      for (int e = 0; e < 11 * count; ++e) y(e / 11, 22 + e % 11 * incy) = x(e / 11, 13 + e % 11 * incx);
      EXPECT_TRUE(x.agrees() && y.agrees()) << "offsets, " << incx;
    }
  });
}

TYPED_TEST(OmpBlas, WritesARowOfTheMatrixThatItReads) {
  this->on_each_device([&](int /*count*/, bool /*is_batched*/) {
    Arrays<TypeParam> a(4 * 4, 1, this->random_);
    for (int j = 0; j < 3; ++j) a(0, 3 + 4 * j) = std::numeric_limits<float>::quiet_NaN();
    a.upload_again();
    this->f_.gemv(this->handle_, 'T', 3, 3, 1, a.first(), 4, a.first() + 12, 1, 0, a.first() + 3, 4);
    for (int j = 0; j < 3; ++j) {
      a(0, 3 + 4 * j) = a(0, 4 * j) * a(0, 12) + a(0, 4 * j + 1) * a(0, 13) + a(0, 4 * j + 2) * a(0, 14);
    }
    EXPECT_TRUE(a.agrees());
  });
}

// On a GPU, a kernel waits some microseconds for the next call. These come before, as and after it gives up.
TYPED_TEST(OmpBlas, EachCallSeesAllThatCameBefore) {
  const Functions<TypeParam>& f = this->f_;
  int& h = this->handle_;
  constexpr int n = 300;
  constexpr int count = 7;
  // Several devices are those on the host's own processor, which are slow.
  const int rounds = device_count() > 1 ? 10 : 200;
  Arrays<TypeParam> x(n, count, this->random_), y(n, count, this->random_), sums(n, count, this->random_);
  Arrays<TypeParam> factor(1, count, this->random_);
  const std::shared_ptr<TypeParam> ones = to_device(std::vector<TypeParam>(count, 1));
  const auto pause = [&] {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(this->random_() % 32);
    while (std::chrono::steady_clock::now() < end) {
    }
  };
  std::array<TypeParam, 2> factor_totals{};
  for (int round = 0; round < rounds; ++round) {
    // Each round reverses x, and adds a multiple of it to the sums.
    f.copy_batched(h, n, x.all(), 1, y.all(), -1, count);
    pause();
    f.copy_batched(h, n, y.all(), 1, x.all(), 1, count);
    for (int w = 0; w < count; ++w) factor(w, 0) = static_cast<float>(round % 7 - 2);
    factor.upload_again();
    factor_totals.at(round % 2) += factor(0, 0);
    if (round % 5 == 0) {
      f.gemm_batched(h, 'N', 'N', n, 1, 1, 1, x.all(), n, factor.all(), 1, 1, sums.all(), n, count);
    } else {
      f.ger_batched(h, n, 1, ones.get(), x.all(), 1, factor.all(), 1, sums.all(), n, count);
    }
    // A call that is launched in the ordinary way.
    if (round % 3 == 0) f.gemm_batched(h, 'N', 'N', n / 2, 2, 1, 0, {}, n, {}, 1, 0, y.all(), n / 2, count);
    pause();
  }
  for (int w = 0; w < count; ++w) {
    for (int i = 0; i < n; ++i) sums(w, i) += factor_totals[0] * x(w, n - 1 - i) + factor_totals[1] * x(w, i);
  }
  EXPECT_TRUE(x.agrees() && sums.agrees());
}

TYPED_TEST(OmpBlas, EmptyCallsNeedNoArrays) {
  const Functions<TypeParam>& f = this->f_;
  int& h = this->handle_;
  this->on_each_device([&](int count, bool /*is_batched*/) {
    EXPECT_EQ(0, f.gemm(h, 'N', 'N', 0, 3, 2, 1, {}, 0, {}, 2, 0, {}, 0));
    EXPECT_EQ(0, f.gemm_batched(h, 'N', 'N', 2, 2, 2, 1, {}, 2, {}, 2, 0, {}, 2, 0));
    EXPECT_EQ(0, f.gemv(h, 'T', 0, 3, 1, {}, 0, {}, 1, 0, {}, 1));
    EXPECT_EQ(0, f.gemv_batched(h, 'N', 5, 0, {}, {}, 5, {}, 1, {}, {}, 1, count));
    EXPECT_EQ(0, f.ger(h, 0, 0, 1, {}, 1, {}, 1, {}, 1));
    EXPECT_EQ(0, f.ger_batched(h, 2, 2, {}, {}, 1, {}, 1, {}, 2, 0));
    EXPECT_EQ(0, f.copy(h, 0, {}, 1, {}, 1));
    EXPECT_EQ(0, f.copy_batched(h, 0, {}, 1, {}, 1, count));
    EXPECT_EQ(0, f.copy_batched_offset(h, 4, {}, 1, 1, {}, 2, 1, 0));
  });
}

TYPED_TEST(OmpBlas, BadArgumentsThrowAndWriteNothing) {
  const Functions<TypeParam>& f = this->f_;
  int& h = this->handle_;
  this->on_each_device([&](int count, bool /*is_batched*/) {
    const Arrays<TypeParam> x(16, count, this->random_), y(16, count, this->random_);
    const auto expect_refusal = [&](const std::string& words, const std::function<void()>& call) {
      std::string message;
      try {
        call();
      } catch (const std::runtime_error& error) {
        message = error.what();
      }
      EXPECT_TRUE(message.contains(words)) << words << " is not in: " << message;
      EXPECT_TRUE(y.agrees());
    };
    expect_refusal("transb",
                   [&] { f.gemm(h, 'N', 'X', 2, 2, 2, 1, x.first(), 2, x.first(), 2, 0, y.first(), 2); });
    expect_refusal("ldc = 1",
                   [&] { f.gemm(h, 'N', 'N', 2, 2, 2, 1, x.first(), 2, x.first(), 2, 0, y.first(), 1); });
    expect_refusal("m = -1", [&] { f.gemv(h, 'N', -1, 2, 1, x.first(), 2, x.first(), 1, 0, y.first(), 1); });
    expect_refusal("incy = 0", [&] { f.ger(h, 2, 2, 1, x.first(), 1, x.first(), 0, y.first(), 2); });
    expect_refusal("alpha = null",
                   [&] { f.ger_batched(h, 2, 2, {}, x.all(), 1, x.all(), 1, y.all(), 2, count); });
    expect_refusal("x = null", [&] { f.copy(h, 2, {}, 1, y.first(), 1); });
    expect_refusal("count = -1", [&] { f.copy_batched(h, 2, x.all(), 1, y.all(), 1, -1); });
  });
}

TYPED_TEST(OmpBlas, ThreadsCallAtOnceOnTheirOwnDevices) {
  const auto work = [&](int thread) {
    set_default_device(thread == 3 ? device_count() : thread % std::max(device_count(), 1));
    std::minstd_rand random(thread + 1);
    for (int call = 0; call < 20; ++call)
      EXPECT_TRUE(this->gemv_is_right(9, true, "NT"[call % 2], 1, 2, random));
    set_default_device(0);
  };
  in_parallel(4, work);
  std::vector<std::jthread> threads(4);
  for (int thread = 0; thread < 4; ++thread) threads[thread] = std::jthread(work, thread);
}

}  // namespace
}  // namespace caller
