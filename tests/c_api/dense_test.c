/* Calls every dense function, and checks that it undoes a product formed here. Sizes, leading dimensions and
   strides all differ, which shows arguments that have changed places. */
#include <complex.h>
#include <math.h>
#include <stddef.h>

#include "support.h"

enum { m = 5, n = 3, nrhs = 2, lda = 6, ldb = 7, count = 2 };
enum { stride_a = m * lda + 1, stride_b = m * ldb + 2, stride_ipiv = n + 1, stride_tau = n + 2 };

typedef double complex Number;
typedef Number Entry(int i, int j);

/* The member whose entries the functions below give. */
static int member;
/* i, or 0 in a real precision. */
static Number unit;

/* Its rows are out of order, so that LU has to pivot. */
static Number general(int i, int j) { return (i == (j + 1) % n ? 9 + member : i - j) + unit * (j - 1); }
static Number adjoint(int i, int j) { return conj(general(j, i)); }
static Number hermitian(int i, int j) { return (i == j ? 9 + member : i + j) + unit * (i - j); }
static Number upper(int i, int j) { return i <= j ? hermitian(i, j) : NAN; }
static Number solution(int i, int j) { return 1 + i - 2 * j + member + unit * (i + j); }
static Number identity(int i, int j) { return i == j; }

static Number product(Entry* left, Entry* right, int i, int j) {
  Number sum = 0;
  for (int l = 0; l < n; ++l) sum += left(i, l) * right(l, j);
  return sum;
}
static Number general_side(int i, int j) { return product(general, solution, i, j); }
static Number adjoint_side(int i, int j) { return product(adjoint, solution, i, j); }
static Number hermitian_side(int i, int j) { return product(hermitian, solution, i, j); }

static Number cofactor(int i, int j) {
  return general((i + 1) % n, (j + 1) % n) * general((i + 2) % n, (j + 2) % n) -
         general((i + 1) % n, (j + 2) % n) * general((i + 2) % n, (j + 1) % n);
}
static Number determinant(void) {
  return general(0, 0) * cofactor(0, 0) + general(0, 1) * cofactor(0, 1) + general(0, 2) * cofactor(0, 2);
}
static Number inverse(int i, int j) { return cofactor(j, i) / determinant(); }

/* The factors that the latest call left in the array a, and its triangle or its Q. */
static Number factors[count][m][m];
static Number factor(int i, int j) { return factors[member][i][j]; }
static Number r_factor(int i, int j) { return i <= j ? factor(i, j) : 0; }
static Number l_factor(int i, int j) { return i >= j ? factor(i, j) : 0; }

static int is_near(Number found, Number wanted) { return cabs(found - wanted) < 1e-4; }

/* How each layout passes an array of `x`. */
#define strided(array, ld) x->array[0], ld, stride_##array
#define strided_vectors(array) x->array[0], stride_##array
#define strided_input(T, array, ld) strided(array, ld)
#define strided_input_vectors(T, array) strided_vectors(array)
#define batched(array, ld) x->array##_of, ld
#define batched_vectors(array) x->array##_of
#define batched_input(T, array, ld) (const T* const*)x->array##_of, ld
#define batched_input_vectors(T, array) (const T* const*)x->array##_of

#define RUNS(p, routine, layout, ...) \
  EXPECT(basalt_##p##routine##_##layout(q, __VA_ARGS__, count) == BASALT_SUCCESS)

#define DEFINE_ARRAYS(p, T, Real)                                                                       \
  typedef struct {                                                                                      \
    T a[count][stride_a], b[count][stride_b], tau[count][stride_tau], sign[count];                      \
    T *a_of[count], *b_of[count], *tau_of[count];                                                       \
    int32_t* ipiv_of[count];                                                                            \
    Real logabsdet[count];                                                                              \
    int32_t ipiv[count][stride_ipiv], info[count];                                                      \
  } Arrays_##p;                                                                                         \
  static Arrays_##p host_##p;                                                                           \
                                                                                                        \
  /* Sets the first m x m entries of a and b, or keeps them for a null function. */                     \
  static void fill_##p(basalt_queue q, Arrays_##p* x, Entry* a, Entry* b) {                             \
    for (member = 0; member < count; ++member) {                                                        \
      for (int e = 0; e < m * m; ++e) {                                                                 \
        if (a != nullptr) host_##p.a[member][e % m + e / m * lda] = (T)a(e % m, e / m);                 \
        if (b != nullptr) host_##p.b[member][e % m + e / m * ldb] = (T)b(e % m, e / m);                 \
      }                                                                                                 \
      host_##p.a_of[member] = x->a[member];                                                             \
      host_##p.b_of[member] = x->b[member];                                                             \
      host_##p.tau_of[member] = x->tau[member];                                                         \
      host_##p.ipiv_of[member] = x->ipiv[member];                                                       \
      host_##p.info[member] = -1;                                                                       \
    }                                                                                                   \
    copy(q, &host_##p, x, sizeof *x);                                                                   \
  }                                                                                                     \
                                                                                                        \
  /* Downloads all arrays, and returns whether b, or else a, begins with these entries. */              \
  static int holds_##p(basalt_queue q, Arrays_##p* x, int is_b, int rows, int columns, Entry* wanted) { \
    int all = 1;                                                                                        \
    copy(q, x, &host_##p, sizeof *x);                                                                   \
    for (member = 0; member < count; ++member) {                                                        \
      for (int e = 0; e < m * m; ++e)                                                                   \
        factors[member][e % m][e / m] = host_##p.a[member][e % m + e / m * lda];                        \
      for (int e = 0; e < rows * columns; ++e) {                                                        \
        const int i = e % rows, j = e / rows;                                                           \
        all = all && is_near(is_b ? host_##p.b[member][i + j * ldb] : factor(i, j), wanted(i, j));      \
      }                                                                                                 \
    }                                                                                                   \
    return all;                                                                                         \
  }                                                                                                     \
  static int succeeded_##p(basalt_queue q, Arrays_##p* x, int is_b, int columns, Entry* wanted) {       \
    return holds_##p(q, x, is_b, n, columns, wanted) && host_##p.info[0] == 0 && host_##p.info[1] == 0; \
  }

#define DEFINE_TEST(p, T, layout)                                                                           \
  static void test_lu_##p##_##layout(basalt_queue q, Arrays_##p* x) {                                       \
    fill_##p(q, x, general, general_side);                                                                  \
    RUNS(p, gesv, layout, n, nrhs, layout(a, lda), layout##_vectors(ipiv), layout(b, ldb), x->info);        \
    EXPECT(succeeded_##p(q, x, 1, nrhs, solution) && host_##p.ipiv[1][0] == 2);                             \
    fill_##p(q, x, general, adjoint_side);                                                                  \
    RUNS(p, getrf, layout, n, n, layout(a, lda), layout##_vectors(ipiv), x->info);                          \
    RUNS(p, getrs, layout, 'c', n, nrhs, layout##_input(T, a, lda), layout##_input_vectors(int32_t, ipiv),  \
         layout(b, ldb), nullptr);                                                                          \
    EXPECT(succeeded_##p(q, x, 1, nrhs, solution));                                                         \
    fill_##p(q, x, nullptr, nullptr);                                                                       \
    RUNS(p, getri, layout, n, layout(a, lda), layout##_input_vectors(int32_t, ipiv), x->info);              \
    EXPECT(succeeded_##p(q, x, 0, n, inverse));                                                             \
    fill_##p(q, x, nullptr, nullptr);                                                                       \
    RUNS(p, inverse, layout, n, layout##_input(T, a, lda), layout(a, lda), nullptr, nullptr, x->info);      \
    EXPECT(succeeded_##p(q, x, 0, n, general));                                                             \
    RUNS(p, inverse, layout, n, layout##_input(T, a, lda), layout(b, ldb), x->logabsdet, x->sign, x->info); \
    EXPECT(succeeded_##p(q, x, 1, n, inverse));                                                             \
    for (member = 0; member < count; ++member)                                                              \
      EXPECT(is_near(host_##p.sign[member] * exp((double)host_##p.logabsdet[member]) / determinant(), 1));  \
  }                                                                                                         \
                                                                                                            \
  static void test_cholesky_##p##_##layout(basalt_queue q, Arrays_##p* x) {                                 \
    fill_##p(q, x, upper, hermitian_side);                                                                  \
    RUNS(p, posv, layout, 'U', n, nrhs, layout(a, lda), layout(b, ldb), x->info);                           \
    EXPECT(succeeded_##p(q, x, 1, nrhs, solution));                                                         \
    fill_##p(q, x, upper, hermitian_side);                                                                  \
    RUNS(p, potrf, layout, 'u', n, layout(a, lda), x->info);                                                \
    RUNS(p, potrs, layout, 'u', n, nrhs, layout##_input(T, a, lda), layout(b, ldb), nullptr);               \
    EXPECT(succeeded_##p(q, x, 1, nrhs, solution));                                                         \
  }                                                                                                         \
                                                                                                            \
  static void test_qr_##p##_##layout(basalt_queue q, Arrays_##p* x) {                                       \
    fill_##p(q, x, general, general);                                                                       \
    RUNS(p, geqrf, layout, m, n, layout(a, lda), layout##_vectors(tau));                                    \
    RUNS(p, unmqr, layout, 'L', 'C', m, nrhs, n, layout##_input(T, a, lda), layout##_input_vectors(T, tau), \
         layout(b, ldb));                                                                                   \
    EXPECT(holds_##p(q, x, 1, m, nrhs, r_factor));                                                          \
    fill_##p(q, x, nullptr, identity);                                                                      \
    RUNS(p, unmqr, layout, 'L', 'N', m, n, nrhs, layout##_input(T, a, lda), layout##_input_vectors(T, tau), \
         layout(b, ldb));                                                                                   \
    RUNS(p, ungqr, layout, m, n, nrhs, layout(a, lda), layout##_input_vectors(T, tau));                     \
    EXPECT(holds_##p(q, x, 1, m, n, factor));                                                               \
                                                                                                            \
    fill_##p(q, x, adjoint, adjoint);                                                                       \
    RUNS(p, gelqf, layout, n, m, layout(a, lda), layout##_vectors(tau));                                    \
    RUNS(p, unmlq, layout, 'R', 'C', nrhs, m, n, layout##_input(T, a, lda), layout##_input_vectors(T, tau), \
         layout(b, ldb));                                                                                   \
    EXPECT(holds_##p(q, x, 1, nrhs, m, l_factor));                                                          \
    fill_##p(q, x, nullptr, identity);                                                                      \
    RUNS(p, unmlq, layout, 'R', 'N', n, m, nrhs, layout##_input(T, a, lda), layout##_input_vectors(T, tau), \
         layout(b, ldb));                                                                                   \
    RUNS(p, unglq, layout, n, m, nrhs, layout(a, lda), layout##_input_vectors(T, tau));                     \
    EXPECT(holds_##p(q, x, 1, n, m, factor));                                                               \
                                                                                                            \
    fill_##p(q, x, adjoint, general_side);                                                                  \
    RUNS(p, gels, layout, 'C', n, m, nrhs, layout(a, lda), layout(b, ldb), x->info);                        \
    EXPECT(succeeded_##p(q, x, 1, nrhs, solution));                                                         \
  }

#define DEFINE_PRECISION(p, T, Real)             \
  DEFINE_ARRAYS(p, T, Real)                      \
  DEFINE_TEST(p, T, strided)                     \
  DEFINE_TEST(p, T, batched)                     \
  static void test_##p(basalt_queue q) {         \
    Arrays_##p* x = allocate(q, sizeof *x);      \
    unit = sizeof(T) == sizeof(Real) ? 0 : I;    \
    test_lu_##p##_strided(q, x);                 \
    test_lu_##p##_batched(q, x);                 \
    test_cholesky_##p##_strided(q, x);           \
    test_cholesky_##p##_batched(q, x);           \
    test_qr_##p##_strided(q, x);                 \
    test_qr_##p##_batched(q, x);                 \
    EXPECT(basalt_free(q, x) == BASALT_SUCCESS); \
  }

DEFINE_PRECISION(s, float, float)
DEFINE_PRECISION(d, double, double)
DEFINE_PRECISION(c, basalt_complex_float, float)
DEFINE_PRECISION(z, basalt_complex_double, double)

static int spoilt_gesv(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dgesv_strided(POINTER(1, q), SIZE(2, n), SIZE(3, nrhs), POINTER(4, x->a[0]), SIZE(5, lda),
                              STRIDE(6, stride_a), POINTER(7, x->ipiv[0]), STRIDE(8, stride_ipiv),
                              POINTER(9, x->b[0]), SIZE(10, ldb), STRIDE(11, stride_b), POINTER(12, x->info),
                              SIZE(13, count));
}

static int spoilt_inverse(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dinverse_batched(POINTER(1, q), SIZE(2, n), POINTER(3, (const double* const*)x->a_of),
                                 SIZE(4, lda), POINTER(5, x->b_of), SIZE(6, ldb),
                                 (void*)((char*)x->logabsdet + (bad == 7)),
                                 (void*)((char*)x->sign + (bad == 8)), POINTER(9, x->info), SIZE(10, count));
}

static int spoilt_unmlq(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dunmlq_batched(POINTER(1, q), LETTER(2, 'R'), LETTER(3, 'T'), SIZE(4, nrhs), SIZE(5, m),
                               SIZE(6, n), POINTER(7, (const double* const*)x->a_of), SIZE(8, lda),
                               POINTER(9, (const double* const*)x->tau_of), POINTER(10, x->b_of),
                               SIZE(11, ldb), SIZE(12, count));
}

static int spoilt_gels(int bad, basalt_queue q, Arrays_d* x) {
  return basalt_dgels_batched(POINTER(1, q), LETTER(2, 'N'), SIZE(3, m), SIZE(4, n), SIZE(5, nrhs),
                              POINTER(6, x->a_of), SIZE(7, lda), POINTER(8, x->b_of), SIZE(9, ldb),
                              POINTER(10, x->info), SIZE(11, count));
}

static void test_bad_arguments(basalt_queue q) {
  Arrays_d* x = allocate(q, sizeof *x);
  fill_d(q, x, general, general);
  for (int bad = 0; bad <= 13; ++bad) EXPECT(spoilt_gesv(bad, q, x) == -bad);
  for (int bad = 0; bad <= 10; ++bad) EXPECT(spoilt_inverse(bad, q, x) == -bad);
  for (int bad = 0; bad <= 12; ++bad) EXPECT(spoilt_unmlq(bad, q, x) == -bad);
  for (int bad = 0; bad <= 11; ++bad) EXPECT(spoilt_gels(bad, q, x) == -bad);
  EXPECT(basalt_dpotrf_batched(q, '?', n, x->a_of, lda, x->info, count) == -2);
  EXPECT(basalt_dgeqrf_strided(q, m, n, strided(a, lda), x->tau[0], 0, count) == -8);
  EXPECT(basalt_dungqr_strided(q, n, m, n, strided(a, lda), strided_vectors(tau), count) == -3);
  EXPECT(basalt_dgels_batched(q, 'N', n, m, nrhs, x->a_of, lda, x->b_of, n, x->info, count) == -9);
  EXPECT(basalt_queue_sync(q) == BASALT_SUCCESS && basalt_free(q, x) == BASALT_SUCCESS);
}

void test_dense(basalt_queue queue) {
  test_s(queue);
  test_d(queue);
  test_c(queue);
  test_z(queue);
  test_bad_arguments(queue);
}
