/* Solves 1,000 tridiagonal systems in one call, through the C interface. */
#include <basalt/basalt.h>

#include <stdint.h>
#include <stdio.h>

enum { N = 99, KL = 1, KU = 1, LDAB = 2 * KL + KU + 1, COUNT = 1000 };

static double ab[COUNT][N][LDAB];
static double b[COUNT][N];
static int32_t ipiv[COUNT][N];
static int32_t info[COUNT];

int main() {
  /* Each member is the second-difference matrix, in LAPACK's band storage. */
  for (int member = 0; member < COUNT; ++member) {
    for (int j = 0; j < N; ++j) {
      for (int row = KL; row < LDAB; ++row) ab[member][j][row] = row == KL + KU ? 2.0 : -1.0;
      b[member][j] = 1.0;
    }
  }

  basalt_queue queue = nullptr;
  if (basalt_queue_create_cpu(0, &queue) != 0 ||
      basalt_dgbsv_strided(queue, N, KL, KU, 1, ab[0][0], LDAB, (int64_t)LDAB * N, ipiv[0], N, b[0], N, N,
                           info, COUNT) != 0) {
    fprintf(stderr, "%s\n", basalt_last_error());
    return 1;
  }
  printf("info = %d, x[49] = %g\n", info[0], b[0][49]); /* 0 and 1250 */
  return basalt_queue_destroy(queue);
}
