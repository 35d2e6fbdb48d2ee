/* Which kernels a queue picks. Results are as in <basalt/basalt.h>. */
#pragma once

/* NOLINTBEGIN(modernize-*): this is also C. */
#include <basalt/basalt.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A kernel and its parameters. A parameter that the kernel lacks is 0. */
typedef struct basalt_variant {
  char kernel[32];
  /* Threads that work on one member. */
  int threads;
  /* Members that one team works on. */
  int members;
  /* Columns, of the matrix or of the right-hand sides, taken at a time. */
  int block;
  /* Rows taken at a time. */
  int rows;
} basalt_variant;

/* How `queue` runs "gbtrf", "gbsv", or "gbtrs" without a transpose. `precision` is 's', 'd', 'c' or 'z'. */
BASALT_API int basalt_band_variant(basalt_queue queue, const char* routine, char precision, int64_t m,
                                   int64_t n, int64_t kl, int64_t ku, int64_t nrhs, int64_t count,
                                   basalt_variant* variant);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
