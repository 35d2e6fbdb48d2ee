/* gtsv, band Cholesky and members of different sizes, on the matrix with 2 on its diagonal and -1 beside it.
 */
#include <math.h>

#include "support.h"

enum { n = 3, count = 2 };

typedef struct {
  double beside[n * count];
  double diagonal[n * count];
  double ab[2 * n * count];
  double interleaved_ab[4 * n * count];
  double b[n * count];
  int32_t pivots[n * count];
  int32_t info[count];
} Arrays;

static void put(basalt_queue queue, Arrays* device, int is_interleaved) {
  Arrays host = {.info = {-1, -1}};
  for (int k = 0; k < count; ++k) {
    for (int i = 0; i < n; ++i) {
      const int at = k * n + i;
      host.beside[at] = host.ab[2 * at + 1] = -1;
      host.diagonal[at] = host.ab[2 * at + 0] = 2;
      for (int row = 1; row < 4; ++row) host.interleaved_ab[k + (row + 4 * i) * count] = row == 2 ? 2 : -1;
      host.b[is_interleaved ? k + i * count : at] = i == n - 1 ? 4 * (k + 1) : 0;
    }
  }
  copy(queue, &host, device, sizeof host);
}

/* Member k has the solution (k + 1) (1, 2, 3). */
static int is_solved(basalt_queue queue, const Arrays* device, int is_interleaved) {
  Arrays host;
  copy(queue, device, &host, sizeof host);
  int holds = 1;
  for (int k = 0; k < count; ++k) {
    for (int i = 0; i < n; ++i)
      holds &= host.info[k] == 0 &&
               fabs(host.b[is_interleaved ? k + i * count : k * n + i] - (k + 1) * (i + 1)) < 1e-14;
  }
  return holds;
}

/* The matrices of order 2 and 1, with b = (0, 3) and (2). */
static void test_varied(basalt_queue q) {
  typedef struct {
    double values[8];
    double* a[count];
    double* b[count];
    int64_t orders[count];
    int64_t ones[count];
    int32_t info[count];
  } Varied;
  Varied* x = allocate(q, sizeof(Varied));
  Varied host = {{2, -1, -1, 2, 2, 0, 3, 2},
                 {x->values, x->values + 4},
                 {x->values + 5, x->values + 7},
                 {2, 1},
                 {1, 1},
                 {-1, -1}};
  copy(q, &host, x, sizeof host);
  EXPECT(basalt_dposv_varied(q, 'U', x->orders, nullptr, x->a, x->orders, x->b, x->orders, x->info, count) ==
         -4);
  EXPECT(basalt_dposv_varied(q, 'U', x->orders, x->ones, x->a, x->orders, x->b, x->orders, x->info, count) ==
         0);
  copy(q, x, &host, sizeof host);
  EXPECT(host.info[0] == 0 && host.info[1] == 0);
  EXPECT(fabs(host.values[5] - 1) + fabs(host.values[6] - 2) + fabs(host.values[7] - 1) < 1e-14);
  EXPECT(basalt_free(q, x) == 0);
}

void test_structured(basalt_queue q) {
  test_varied(q);
  enum { stride_ab = 2 * n };
  Arrays* x = allocate(q, sizeof(Arrays));
  put(q, x, 0);
  EXPECT(basalt_dgtsv_strided(q, n, 1, x->beside, n, x->diagonal, n, x->beside, 0, x->b, n, n, x->info,
                              count) == 0);
  EXPECT(is_solved(q, x, 0));
  EXPECT(basalt_dgtsv_strided(q, n, 1, x->beside, n, nullptr, n, x->beside, 0, x->b, n, n, x->info, count) ==
         -6);

  put(q, x, 1);
  EXPECT(basalt_dgtsv_spaced_strided(q, n, x->beside, count, 1, x->diagonal, count, 1, x->beside, count, 1,
                                     x->b, count, 1, x->info, count) == 0);
  EXPECT(is_solved(q, x, 1));

  put(q, x, 1);
  EXPECT(basalt_dgbsv_spaced_strided(q, n, 1, 1, x->interleaved_ab, 0, 1, x->pivots, count, 1, x->b, count, 1,
                                     x->info, count) == -6);
  EXPECT(basalt_dgbsv_spaced_strided(q, n, 1, 1, x->interleaved_ab, count, count, x->pivots, count, 1, x->b,
                                     count, 1, x->info, count) == -7);
  EXPECT(basalt_dgbsv_spaced_strided(q, n, 1, 1, x->interleaved_ab, count, 1, x->pivots, count, 1, x->b,
                                     count, 1, x->info, count) == 0);
  EXPECT(is_solved(q, x, 1));

  put(q, x, 0);
  EXPECT(basalt_dgbtrf_spaced_strided(q, n, n, 1, 1, x->interleaved_ab, count, 1, x->pivots, 1, n, x->info,
                                      count) == 0);
  EXPECT(basalt_dgbtrs_spaced_strided(q, 'T', n, 1, 1, x->interleaved_ab, count, 1, x->pivots, 1, n, x->b, 1,
                                      n, nullptr, count) == 0);
  EXPECT(is_solved(q, x, 0));

  put(q, x, 0);
  EXPECT(basalt_dpbsv_strided(q, 'l', n, 1, 1, x->ab, 2, stride_ab, x->b, n, n, x->info, count) == 0);
  EXPECT(is_solved(q, x, 0));

  put(q, x, 0);
  EXPECT(basalt_dpbtrf_strided(q, 'L', n, -1, x->ab, 2, stride_ab, x->info, count) == -4);
  EXPECT(basalt_dpbtrf_strided(q, 'L', n, 1, x->ab, 2, stride_ab, x->info, count) == 0);
  EXPECT(basalt_dpbtrs_strided(q, 'L', n, 1, 1, x->ab, 2, 0, x->b, n, n, nullptr, count) == 0);
  EXPECT(is_solved(q, x, 0));
  EXPECT(basalt_free(q, x) == 0);
}
