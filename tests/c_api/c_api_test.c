/* The C interface, as a C program sees it. The one argument is cpu or cuda. */
#include <basalt/basalt.h>

#include <complex.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { skipped = 77, n = 3, kl = 1, ku = 1, ldab = 5, ldb = 4, count = 2 };
enum { stride_ab = ldab * n + 1, stride_ipiv = n + 2, stride_b = ldb + 2 };

/* Every pivot is a power of two, so all arithmetic is exact. Member k is `unit` * 2^k times this matrix. */
static const double matrix[n][n] = {{1, 1, 0}, {2, 0, 4}, {0, 2, -2}};
static const int32_t pivots[n] = {2, 3, 3};
static const double solution[n] = {1, -2, 3};

static double complex entry(double complex unit, int member, int i, int j) {
  return unit * (1 << member) * matrix[i][j];
}

static double complex right_hand_side(char trans, double complex unit, int member, int i) {
  double complex sum = 0;
  for (int j = 0; j < n; ++j) {
    const double complex a = trans == 'N' ? entry(unit, member, i, j) : entry(unit, member, j, i);
    sum += (trans == 'C' ? conj(a) : a) * solution[j];
  }
  return sum;
}

/* Defines test_<p>, which calls all six functions of one precision. All arrays lie in one struct. */
#define DEFINE_TEST(p, T, unit)                                                                             \
  typedef struct {                                                                                          \
    T ab[count][stride_ab], b[count][stride_b];                                                             \
    int32_t ipiv[count][stride_ipiv], info[count];                                                          \
    T *ab_of[count], *b_of[count];                                                                          \
    int32_t* ipiv_of[count];                                                                                \
  } Batch_##p;                                                                                              \
                                                                                                            \
  static void fill_##p(basalt_queue queue, char trans, Batch_##p* device) {                                 \
    Batch_##p host = {.info = {-1, -1}};                                                                    \
    for (int k = 0; k < count; ++k) {                                                                       \
      for (int i = 0; i < n; ++i) {                                                                         \
        host.b[k][i] = (T)right_hand_side(trans, unit, k, i);                                               \
        for (int j = 0; j < n; ++j) host.ab[k][kl + ku + i - j + j * ldab] = (T)entry(unit, k, i, j);       \
      }                                                                                                     \
      host.ab_of[k] = device->ab[k];                                                                        \
      host.b_of[k] = device->b[k];                                                                          \
      host.ipiv_of[k] = device->ipiv[k];                                                                    \
    }                                                                                                       \
    copy(queue, &host, device, sizeof host);                                                                \
  }                                                                                                         \
                                                                                                            \
  static int is_solved_##p(basalt_queue queue, const Batch_##p* device) {                                   \
    Batch_##p host;                                                                                         \
    copy(queue, device, &host, sizeof host);                                                                \
    int right = 0;                                                                                          \
    for (int k = 0; k < count; ++k) {                                                                       \
      for (int i = 0; i < n; ++i)                                                                           \
        right += host.b[k][i] == solution[i] && host.ipiv[k][i] == pivots[i] && host.info[k] == 0;          \
    }                                                                                                       \
    return right == count * n;                                                                              \
  }                                                                                                         \
                                                                                                            \
  static void test_##p(basalt_queue q) {                                                                    \
    Batch_##p* x = allocate(q, sizeof *x);                                                                  \
    fill_##p(q, 'N', x);                                                                                    \
    EXPECT(basalt_##p##gbsv_strided(q, n, kl, ku, 1, x->ab[0], ldab, stride_ab, x->ipiv[0], stride_ipiv,    \
                                    x->b[0], ldb, stride_b, x->info, count) == 0);                          \
    EXPECT(is_solved_##p(q, x));                                                                            \
    fill_##p(q, 'N', x);                                                                                    \
    EXPECT(basalt_##p##gbsv_batched(q, n, kl, ku, 1, x->ab_of, ldab, x->ipiv_of, x->b_of, ldb, x->info,     \
                                    count) == 0);                                                           \
    EXPECT(is_solved_##p(q, x));                                                                            \
    for (int op = 0; op < 3; ++op) {                                                                        \
      fill_##p(q, "NTC"[op], x);                                                                            \
      EXPECT(basalt_##p##gbtrf_strided(q, n, n, kl, ku, x->ab[0], ldab, stride_ab, x->ipiv[0], stride_ipiv, \
                                       x->info, count) == 0);                                               \
      EXPECT(basalt_##p##gbtrs_strided(q, "NTC"[op], n, kl, ku, 1, x->ab[0], ldab, stride_ab, x->ipiv[0],   \
                                       stride_ipiv, x->b[0], ldb, stride_b, x->info, count) == 0);          \
      EXPECT(is_solved_##p(q, x));                                                                          \
      fill_##p(q, "NTC"[op], x);                                                                            \
      EXPECT(basalt_##p##gbtrf_batched(q, n, n, kl, ku, x->ab_of, ldab, x->ipiv_of, x->info, count) == 0);  \
      EXPECT(basalt_##p##gbtrs_batched(q, "ntc"[op], n, kl, ku, 1, (const T* const*)x->ab_of, ldab,         \
                                       (const int32_t* const*)x->ipiv_of, x->b_of, ldb, nullptr,            \
                                       count) == 0);                                                        \
      EXPECT(is_solved_##p(q, x));                                                                          \
    }                                                                                                       \
    EXPECT(basalt_free(q, x) == BASALT_SUCCESS);                                                            \
  }

DEFINE_TEST(s, float, 1)
DEFINE_TEST(d, double, 1)
DEFINE_TEST(c, float complex, 1 + I)
DEFINE_TEST(z, double complex, 1 + I)

static int spoilt_gbsv_strided(int bad, basalt_queue q, Batch_d* x) {
  return basalt_dgbsv_strided(POINTER(1, q), SIZE(2, n), SIZE(3, kl), SIZE(4, ku), SIZE(5, 1),
                              POINTER(6, x->ab[0]), SIZE(7, ldab), STRIDE(8, stride_ab),
                              POINTER(9, x->ipiv[0]), STRIDE(10, stride_ipiv), POINTER(11, x->b[0]),
                              SIZE(12, ldb), STRIDE(13, stride_b), POINTER(14, x->info), SIZE(15, count));
}

static int spoilt_gbtrf_batched(int bad, basalt_queue q, Batch_d* x) {
  return basalt_dgbtrf_batched(POINTER(1, q), SIZE(2, n), SIZE(3, n), SIZE(4, kl), SIZE(5, ku),
                               POINTER(6, x->ab_of), SIZE(7, ldab), POINTER(8, x->ipiv_of),
                               POINTER(9, x->info), SIZE(10, count));
}

static void test_bad_arguments(basalt_queue q) {
  Batch_d* x = allocate(q, sizeof *x);
  fill_d(q, 'N', x);
  for (int bad = 1; bad <= 15; ++bad) EXPECT(spoilt_gbsv_strided(bad, q, x) == -bad);
  for (int bad = 1; bad <= 10; ++bad) EXPECT(spoilt_gbtrf_batched(bad, q, x) == -bad);
  EXPECT(basalt_dgbtrs_batched(q, 'x', n, kl, ku, 1, nullptr, ldab, nullptr, nullptr, ldb, nullptr, count) ==
         -2);
  EXPECT(strstr(basalt_last_error(), "gbtrs: trans") != nullptr);
  EXPECT(spoilt_gbsv_strided(0, q, x) == 0 && is_solved_d(q, x));
  EXPECT(basalt_free(q, x) == BASALT_SUCCESS);
}

static void test_queue_functions(basalt_queue q) {
  basalt_queue other = q;
  EXPECT(basalt_queue_create_cpu(-1, &other) == -1 && other == nullptr);
  EXPECT(basalt_queue_create_cpu(1, nullptr) == -2);
  EXPECT(basalt_queue_create_cuda(0, nullptr, nullptr) == -3);
  EXPECT(basalt_queue_sync(nullptr) == -1);
  EXPECT(basalt_queue_destroy(nullptr) == BASALT_SUCCESS);

  void* memory = q;
  EXPECT(basalt_allocate(q, -1, &memory) == -2 && memory == nullptr);
  EXPECT(basalt_allocate(q, 8, nullptr) == -3);
  EXPECT(basalt_allocate(q, INT64_MAX / 2, &memory) == BASALT_ERROR_OUT_OF_MEMORY);
  EXPECT(basalt_free(q, nullptr) == BASALT_SUCCESS);
  EXPECT(basalt_copy(q, "text", nullptr, 4) == -3);
}

static void* fail_on_another_thread(void* unused) {
  EXPECT(strcmp(basalt_last_error(), "") == 0);
  EXPECT(basalt_queue_sync(nullptr) == -1);
  return unused;
}

static void test_last_error_is_per_thread(void) {
  basalt_queue queue = nullptr;
  EXPECT(basalt_queue_create_cpu(-5, &queue) == -1);
  pthread_t thread = {0};
  EXPECT(pthread_create(&thread, nullptr, fail_on_another_thread, nullptr) == 0 &&
         pthread_join(thread, nullptr) == 0);
  EXPECT(strstr(basalt_last_error(), "threads = -5") != nullptr);
}

int main(int argc, char** argv) {
  const int on_cuda = argc > 1 && strcmp(argv[1], "cuda") == 0;
  const int on_openmp = argc > 1 && strcmp(argv[1], "openmp") == 0;
  const int on_hip = argc > 1 && strcmp(argv[1], "hip") == 0;
  basalt_queue queue = nullptr;
  const int status = on_hip      ? basalt_queue_create_hip(0, nullptr, &queue)
                     : on_cuda   ? basalt_queue_create_cuda(0, nullptr, &queue)
                     : on_openmp ? basalt_queue_create_openmp(-1, &queue)
                                 : basalt_queue_create_cpu(0, &queue);
  if (status != BASALT_SUCCESS) {
    puts(basalt_last_error());
    const int may_skip = status == BASALT_ERROR_UNAVAILABLE &&
                         (on_hip || (on_cuda && getenv("BASALT_REQUIRE_CUDA") == nullptr) ||
                          (on_openmp && getenv("BASALT_REQUIRE_OPENMP") == nullptr));
    return may_skip ? skipped : EXIT_FAILURE;
  }
  test_s(queue);
  test_d(queue);
  test_c(queue);
  test_z(queue);
  test_bad_arguments(queue);
  test_blas(queue);
  test_dense(queue);
  test_structured(queue);
  test_tuning(queue);
  test_queue_functions(queue);
  test_last_error_is_per_thread();
  EXPECT(basalt_queue_destroy(queue) == BASALT_SUCCESS);
  return failures() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
