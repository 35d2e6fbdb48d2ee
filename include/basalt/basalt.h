/* The C interface. A function returns 0, -i if its i-th argument is bad, or a BASALT_ERROR code.

   Routines are called basalt_<s|d|c|z><routine>_strided, and _batched for arrays of pointers. They take the
   queue, LAPACK's arguments in LAPACK's order but for its work arrays, and the count. <basalt/routines.h>
   lists them. For example:

     int basalt_dgbsv_strided(basalt_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t nrhs,
                              double* ab, int64_t ldab, int64_t stride_ab, int32_t* ipiv, int64_t stride_ipiv,
                              double* b, int64_t ldb, int64_t stride_b, int32_t* info, int64_t count);
     int basalt_dgbsv_batched(basalt_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t nrhs,
                              double* const* ab, int64_t ldab, int32_t* const* ipiv,
                              double* const* b, int64_t ldb, int32_t* info, int64_t count);

   A BLAS routine also has a function without a suffix, for one problem, and _strided_per_member and
   _batched_per_member, whose alpha and beta are arrays on the device:

     int basalt_dgeru(basalt_queue queue, int64_t m, int64_t n, double alpha, const double* x, int64_t incx,
                      const double* y, int64_t incy, double* a, int64_t lda); */
#pragma once

/* NOLINTBEGIN(modernize-*): this is also C. */
#include <basalt/export.h>
#include <basalt/routines.h>

#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> basalt_complex_float;
typedef std::complex<double> basalt_complex_double;
extern "C" {
#else
typedef float _Complex basalt_complex_float;
typedef double _Complex basalt_complex_double;
#endif

enum {
  BASALT_SUCCESS = 0,
  BASALT_ERROR_OUT_OF_MEMORY = 1,
  /* This build or this machine lacks the device. */
  BASALT_ERROR_UNAVAILABLE = 2,
  BASALT_ERROR_DEVICE_FAILURE = 3,
  BASALT_ERROR_OTHER = 4
};

/* Why this thread's latest failed call failed. Empty before the first; overwritten by the next. */
BASALT_API const char* basalt_last_error(void);

/* Where routines run. Use a queue from one thread at a time. */
typedef struct basalt_queue_object* basalt_queue;

/* `threads` = 0 takes as many as OpenMP offers. On failure, all four set `*queue` to NULL. */
BASALT_API int basalt_queue_create_cpu(int threads, basalt_queue* queue);
/* `stream` is a cudaStream_t of `device` that the caller keeps alive. `device` = -1 is the current one. */
BASALT_API int basalt_queue_create_cuda(int device, void* stream, basalt_queue* queue);
/* The same for a hipStream_t. */
BASALT_API int basalt_queue_create_hip(int device, void* stream, basalt_queue* queue);
/* `device` is an OpenMP device number, or -1 for the default device. */
BASALT_API int basalt_queue_create_openmp(int device, basalt_queue* queue);
/* Waits for all work on the queue. */
BASALT_API int basalt_queue_sync(basalt_queue queue);
/* Does nothing with NULL. */
BASALT_API int basalt_queue_destroy(basalt_queue queue);

/* `size` uninitialised bytes on the queue's device. `*memory` is NULL on failure and for a size of 0. */
BASALT_API int basalt_allocate(basalt_queue queue, int64_t size, void** memory);
/* `memory` is NULL, or was allocated on this queue. */
BASALT_API int basalt_free(basalt_queue queue, void* memory);
/* Copies `count` bytes in queue order. Each side is host memory or memory of the queue's device. */
BASALT_API int basalt_copy(basalt_queue queue, const void* from, void* to, int64_t count);

#define BASALT_DECLARE(...) BASALT_API BASALT_SIGNATURE(__VA_ARGS__);
BASALT_FOR_EACH_FUNCTION(BASALT_DECLARE)
#undef BASALT_DECLARE

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
