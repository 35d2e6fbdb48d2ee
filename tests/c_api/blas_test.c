/* Calls every BLAS function on small whole numbers, so that all arithmetic is exact. Sizes, leading
   dimensions and strides all differ, which shows arguments that have changed places. Vectors are the first
   rows of arrays. */
#include <complex.h>
#include <stddef.h>

#include "support.h"

enum { m = 2, n = 3, k = 4, order = 4, lda = 5, ldb = 6, ldc = 7, count = 2 };
enum { stride_a = order * lda + 1, stride_b = order * ldb + 2, stride_c = order * ldc + 3 };

typedef double complex Number;

/* The member whose entries and scalars the functions below give. */
static int member;
/* i, or 0 in a real precision. */
static Number unit;
static Number alpha, beta;

static Number a(int i, int j) { return 1 + i - 2 * j + member + unit * (i + j - 1); }
static Number b(int i, int j) { return 3 * i - j + member + unit * (2 - j); }
static Number c(int i, int j) { return 2 + i + 3 * j - member + unit * (i - j); }
static Number alpha_of(int which) { return 2 + which + unit; }
static Number beta_of(int which) { return -1 - 2 * which + 2 * unit; }

/* Each gives an entry of the array c after a call of its routine. */
typedef Number Outcome(int i, int j);

static Number gemm_nc(int i, int j) {
  Number sum = 0;
  for (int l = 0; l < k; ++l) sum += a(i, l) * conj(b(j, l));
  return i < m && j < n ? alpha * sum + beta * c(i, j) : c(i, j);
}

static Number gemv_t(int i, int j) {
  Number sum = 0;
  for (int l = 0; l < m; ++l) sum += a(l, j) * b(0, m - 1 - l);
  return i == 0 && j < n ? alpha * sum + beta * c(i, j) : c(i, j);
}

static Number geru(int i, int j) { return c(i, j) + (i < m && j < n ? alpha * a(0, i) * b(0, j) : 0); }
static Number gerc(int i, int j) { return c(i, j) + (i < m && j < n ? alpha * a(0, i) * conj(b(0, j)) : 0); }

static Number symm_ru(int i, int j) {
  Number sum = 0;
  for (int l = 0; l < n; ++l) sum += b(i, l) * (l <= j ? a(l, j) : a(j, l));
  return i < m && j < n ? alpha * sum + beta * c(i, j) : c(i, j);
}

static Number hemm_lu(int i, int j) {
  Number sum = 0;
  for (int l = 0; l < m; ++l) sum += (i == l ? creal(a(i, i)) : i < l ? a(i, l) : conj(a(l, i))) * b(l, j);
  return i < m && j < n ? alpha * sum + beta * c(i, j) : c(i, j);
}

static Number syrk_lt(int i, int j) {
  Number sum = 0;
  for (int l = 0; l < k; ++l) sum += a(l, i) * a(l, j);
  return i < n && j <= i ? alpha * sum + beta * c(i, j) : c(i, j);
}

static Number herk_un(int i, int j) {
  Number sum = 0;
  for (int l = 0; l < k; ++l) sum += a(i, l) * conj(a(j, l));
  return j < n && i <= j ? creal(alpha) * sum + creal(beta) * c(i, j) : c(i, j);
}

static Number trmm_rlcn(int i, int j) {
  Number sum = 0;
  for (int l = 0; l <= j; ++l) sum += c(i, l) * conj(a(j, l));
  return i < m && j < n ? alpha * sum : c(i, j);
}

static Number trsm_lunu(int i, int j) {
  return i < m && j < n ? alpha * (i == 1 ? c(1, j) : c(0, j) - a(0, 1) * c(1, j)) : c(i, j);
}

static Number copied(int i, int j) { return i == 0 && j < n ? a(0, j) : c(i, j); }
static Number copied_1_to_2(int i, int j) { return i == 2 && j < n ? a(1, j) : c(i, j); }
static Number transposed_c(int i, int j) { return i < n && j < m ? conj(a(j, i)) : c(i, j); }
static Number transposed_in_place(int i, int j) { return i < n && j < n ? c(j, i) : c(i, j); }

/* clang-format off */

/* How each layout passes an array of `x`, and the count. */
#define SINGLE(array, step) x->array[0], step
#define STRIDED(array, step) x->array[0], step, stride_##array
#define BATCHED(array, step) x->array##_of, step
#define SINGLE_COUNT
#define STRIDED_COUNT , count
#define BATCHED_COUNT , count

#define CHECK(p, outcome, call) \
  fill_##p(q, x);               \
  EXPECT((call) == 0 && holds_##p(q, x, outcome, members, per_member));

#define CALL_PRODUCTS(p, form, L, alpha, beta, real_alpha, real_beta)                                                   \
  CHECK(p, gemm_nc, basalt_##p##gemm##form(q, 'N', 'c', m, n, k, alpha, L(a, lda), L(b, ldb), beta, L(c, ldc) L##_COUNT)) \
  CHECK(p, gemv_t, basalt_##p##gemv##form(q, 'T', m, n, alpha, L(a, lda), L(b, -ldb), beta, L(c, ldc) L##_COUNT))       \
  CHECK(p, geru, basalt_##p##geru##form(q, m, n, alpha, L(a, lda), L(b, ldb), L(c, ldc) L##_COUNT))                     \
  CHECK(p, gerc, basalt_##p##gerc##form(q, m, n, alpha, L(a, lda), L(b, ldb), L(c, ldc) L##_COUNT))                     \
  CHECK(p, symm_ru, basalt_##p##symm##form(q, 'r', 'u', m, n, alpha, L(a, lda), L(b, ldb), beta, L(c, ldc) L##_COUNT))  \
  CHECK(p, hemm_lu, basalt_##p##hemm##form(q, 'L', 'U', m, n, alpha, L(a, lda), L(b, ldb), beta, L(c, ldc) L##_COUNT))  \
  CHECK(p, syrk_lt, basalt_##p##syrk##form(q, 'L', 'T', n, k, alpha, L(a, lda), beta, L(c, ldc) L##_COUNT))             \
  CHECK(p, herk_un, basalt_##p##herk##form(q, 'U', 'N', n, k, real_alpha, L(a, lda), real_beta, L(c, ldc) L##_COUNT))   \
  CHECK(p, trmm_rlcn, basalt_##p##trmm##form(q, 'R', 'L', 'C', 'N', m, n, alpha, L(a, lda), L(c, ldc) L##_COUNT))       \
  CHECK(p, trsm_lunu, basalt_##p##trsm##form(q, 'L', 'U', 'N', 'u', m, n, alpha, L(a, lda), L(c, ldc) L##_COUNT))

#define CALL_ALL(p, T, Real, form, L)                                                                              \
  CALL_PRODUCTS(p, form, L, (T)alpha_of(0), (T)beta_of(0), (Real)alpha_of(0), (Real)beta_of(0))                    \
  CHECK(p, copied, basalt_##p##copy##form(q, n, L(a, lda), L(c, ldc) L##_COUNT))                                   \
  CHECK(p, copied_1_to_2, basalt_##p##copy_offset##form(q, n, L(a, lda), 1, L(c, ldc), 2 L##_COUNT))               \
  CHECK(p, transposed_c, basalt_##p##transpose##form(q, 'C', m, n, L(a, lda), L(c, ldc) L##_COUNT))                \
  CHECK(p, transposed_in_place, basalt_##p##transpose_in_place##form(q, 'T', n, L(c, ldc) L##_COUNT))

/* Defines test_<p>, which calls all functions of one precision. All arrays lie in one struct. */
#define DEFINE_TEST(p, T, Real, imaginary)                                                                       \
  typedef struct {                                                                                               \
    T a[count][stride_a], b[count][stride_b], c[count][stride_c], alpha[count], beta[count];                     \
    Real real_alpha[count], real_beta[count];                                                                    \
    const T *a_of[count], *b_of[count];                                                                          \
    T* c_of[count];                                                                                              \
  } Arrays_##p;                                                                                                  \
                                                                                                                 \
  static void fill_##p(basalt_queue queue, Arrays_##p* device) {                                                 \
    Arrays_##p host = {.alpha = {0}};                                                                            \
    for (member = 0; member < count; ++member) {                                                                 \
      for (int i = 0; i < order; ++i) {                                                                          \
        for (int j = 0; j < order; ++j) {                                                                        \
          host.a[member][i + j * lda] = (T)a(i, j);                                                              \
          host.b[member][i + j * ldb] = (T)b(i, j);                                                              \
          host.c[member][i + j * ldc] = (T)c(i, j);                                                              \
        }                                                                                                        \
      }                                                                                                          \
      host.real_alpha[member] = (Real)(host.alpha[member] = (T)alpha_of(member));                                \
      host.real_beta[member] = (Real)(host.beta[member] = (T)beta_of(member));                                   \
      host.a_of[member] = device->a[member];                                                                     \
      host.b_of[member] = device->b[member];                                                                     \
      host.c_of[member] = device->c[member];                                                                     \
    }                                                                                                            \
    copy(queue, &host, device, sizeof host);                                                                     \
  }                                                                                                              \
                                                                                                                 \
  static int holds_##p(basalt_queue queue, Arrays_##p* device, Outcome* outcome, int members, int per_member) {  \
    Arrays_##p host;                                                                                             \
    copy(queue, device, &host, sizeof host);                                                                     \
    int wrong = 0;                                                                                               \
    for (member = 0; member < count; ++member) {                                                                 \
      alpha = alpha_of(per_member ? member : 0);                                                                 \
      beta = beta_of(per_member ? member : 0);                                                                   \
      for (int i = 0; i < order; ++i) {                                                                          \
        for (int j = 0; j < order; ++j) wrong += host.c[member][i + j * ldc] != (member < members ? outcome : c)(i, j); \
      }                                                                                                          \
    }                                                                                                            \
    return wrong == 0;                                                                                           \
  }                                                                                                              \
                                                                                                                 \
  static void test_##p(basalt_queue q) {                                                                         \
    Arrays_##p* x = allocate(q, sizeof *x);                                                                      \
    unit = imaginary;                                                                                            \
    int members = 1;                                                                                             \
    int per_member = 0;                                                                                          \
    CALL_ALL(p, T, Real, , SINGLE)                                                                               \
    members = count;                                                                                             \
    CALL_ALL(p, T, Real, _strided, STRIDED)                                                                      \
    CALL_ALL(p, T, Real, _batched, BATCHED)                                                                      \
    per_member = 1;                                                                                              \
    CALL_PRODUCTS(p, _strided_per_member, STRIDED, x->alpha, x->beta, x->real_alpha, x->real_beta)               \
    CALL_PRODUCTS(p, _batched_per_member, BATCHED, x->alpha, x->beta, x->real_alpha, x->real_beta)               \
    EXPECT(basalt_free(q, x) == BASALT_SUCCESS);                                                                 \
  }

DEFINE_TEST(s, float, float, 0)
DEFINE_TEST(d, double, double, 0)
DEFINE_TEST(c, float complex, float, I)
DEFINE_TEST(z, double complex, double, I)
/* clang-format on */

static int spoilt_gemm(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dgemm_batched_per_member(
      POINTER(1, q), LETTER(2, 'T'), LETTER(3, 'T'), SIZE(4, m), SIZE(5, n), SIZE(6, k), POINTER(7, x->alpha),
      POINTER(8, x->a_of), SIZE(9, lda), POINTER(10, x->b_of), SIZE(11, ldb), POINTER(12, x->beta),
      POINTER(13, x->c_of), SIZE(14, ldc), SIZE(15, count));
}

static int spoilt_gemv(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dgemv_batched_per_member(POINTER(1, q), LETTER(2, 'T'), SIZE(3, m), SIZE(4, n),
                                         POINTER(5, x->alpha), POINTER(6, x->a_of), SIZE(7, lda),
                                         POINTER(8, x->b_of), STRIDE(9, 1), POINTER(10, x->beta),
                                         POINTER(11, x->c_of), STRIDE(12, 1), SIZE(13, count));
}

static int spoilt_trsm(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dtrsm_batched_per_member(POINTER(1, q), LETTER(2, 'R'), LETTER(3, 'L'), LETTER(4, 'N'),
                                         LETTER(5, 'U'), SIZE(6, m), SIZE(7, n), POINTER(8, x->alpha),
                                         POINTER(9, x->a_of), SIZE(10, lda), POINTER(11, x->c_of),
                                         SIZE(12, ldc), SIZE(13, count));
}

static int spoilt_transpose(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dtranspose(POINTER(1, q), LETTER(2, 'T'), SIZE(3, m), SIZE(4, n), POINTER(5, x->a[0]),
                           SIZE(6, lda), POINTER(7, x->c[0]), SIZE(8, ldc));
}

static void test_bad_arguments(basalt_queue q) {
  Arrays_d* x = allocate(q, sizeof *x);
  fill_d(q, x);
  for (int bad = 0; bad <= 15; ++bad) EXPECT(spoilt_gemm(bad, q, x) == -bad);
  for (int bad = 0; bad <= 13; ++bad) EXPECT(spoilt_gemv(bad, q, x) == -bad);
  for (int bad = 0; bad <= 13; ++bad) EXPECT(spoilt_trsm(bad, q, x) == -bad);
  for (int bad = 0; bad <= 8; ++bad) EXPECT(spoilt_transpose(bad, q, x) == -bad);
  EXPECT(basalt_dcopy_strided(q, n, x->a[0], 1, 0, x->c[0], 1, 0, count) == -8);
  EXPECT(basalt_dcopy_offset_batched(q, n, x->a_of, 1, 0, x->c_of, 1, INT64_MAX, count) == -8);
  EXPECT(basalt_queue_sync(q) == BASALT_SUCCESS && basalt_free(q, x) == BASALT_SUCCESS);
}

void test_blas(basalt_queue queue) {
  test_s(queue);
  test_d(queue);
  test_c(queue);
  test_z(queue);
  test_bad_arguments(queue);
}
