/* A SUNMatrix and a SUNLinearSolver for block-diagonal systems: many independent cells in one integration.
   Block k acts on entries k n to k n + n - 1 of a vector. Link basalt::sundials.

   Functions return 0, -i if their i-th argument is bad, or a BASALT_ERROR code. */
#pragma once

/* NOLINTBEGIN(modernize-*): this is also C. */
#include <basalt/basalt.h>

#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_nvector.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `count` blocks of order n, all zero, on the queue's device. The queue must outlive the matrix, its clones
   and its solvers. SUNMatDestroy frees it. `*matrix` is NULL on failure. */
BASALT_API int basalt_sunmatrix_create_dense(basalt_queue queue, int64_t n, int64_t count, SUNContext context,
                                             SUNMatrix* matrix);
/* The same for blocks with kl subdiagonals and ku superdiagonals. */
BASALT_API int basalt_sunmatrix_create_band(basalt_queue queue, int64_t n, int64_t kl, int64_t ku,
                                            int64_t count, SUNContext context, SUNMatrix* matrix);

/* Where the entries of a matrix are. It can be passed to a GPU kernel. */
typedef struct basalt_blocks {
  sunrealtype* origin;
  int64_t column_step;
  int64_t block_step;
} basalt_blocks;

/* `origin` is NULL if the matrix is not Basalt's. */
BASALT_API basalt_blocks basalt_sunmatrix_blocks(SUNMatrix matrix);

/* Entry (i, j) of block k, counting from 0. In a band matrix it must lie within the band. */
#define BASALT_BLOCK_ENTRY(blocks, k, i, j) \
  ((blocks).origin[(k) * (blocks).block_step + (j) * (blocks).column_step + (i)])

/* LU with partial pivoting, for matrices of the sizes and queue of this one. SUNLinSolFree frees it. */
BASALT_API int basalt_sunlinsol_create(SUNMatrix matrix, SUNLinearSolver* solver);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
