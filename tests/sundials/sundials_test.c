/* Each operation beside SUNDIALS's dense matrix of the whole system, on the CPU and on a GPU if there is one.
 */
#include <basalt/sundials.h>

#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sunmatrix/sunmatrix_dense.h>

#define EXPECT(condition)                                     \
  do {                                                        \
    if (!(condition)) {                                       \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition); \
      exit(EXIT_FAILURE);                                     \
    }                                                         \
  } while (false)

enum { order = 5, cells = 19, length = order * cells };

static SUNContext context;
static basalt_queue queue;

static double next_random() {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state / 2147483648.0 - 1;
}

typedef struct {
  SUNMatrix ours;
  SUNMatrix whole;
} Pair;

static void set_entry(SUNMatrix matrix, int k, int i, int j, double value) {
  EXPECT(basalt_copy(queue, &value, &BASALT_BLOCK_ENTRY(basalt_sunmatrix_blocks(matrix), k, i, j),
                     sizeof value) == 0);
  EXPECT(basalt_queue_sync(queue) == 0);
}

/* Dense if kl is negative. */
static Pair random_pair(int kl, int ku) {
  Pair pair = {nullptr, SUNDenseMatrix(length, length, context)};
  EXPECT((kl < 0 ? basalt_sunmatrix_create_dense(queue, order, cells, context, &pair.ours)
                 : basalt_sunmatrix_create_band(queue, order, kl, ku, cells, context, &pair.ours)) == 0);
  for (int row = 0; row < length; ++row) {
    const int i = row % order;
    for (int j = 0; j < order; ++j) {
      if (kl >= 0 && (i - j > kl || j - i > ku)) continue;
      set_entry(pair.ours, row / order, i, j, SM_ELEMENT_D(pair.whole, row, row - i + j) = next_random());
    }
  }
  return pair;
}

static void destroy_pair(Pair pair) {
  SUNMatDestroy(pair.ours);
  SUNMatDestroy(pair.whole);
}

/* A serial vector serves to carry the address of memory on the device. */
static N_Vector upload(N_Vector host) {
  void* memory = nullptr;
  EXPECT(basalt_allocate(queue, length * sizeof(double), &memory) == 0);
  EXPECT(basalt_copy(queue, N_VGetArrayPointer(host), memory, length * sizeof(double)) == 0);
  EXPECT(basalt_queue_sync(queue) == 0);
  return N_VMake_Serial(length, memory, context);
}

static void download(N_Vector vector, N_Vector host) {
  EXPECT(basalt_copy(queue, N_VGetArrayPointer(vector), N_VGetArrayPointer(host), length * sizeof(double)) ==
         0);
  EXPECT(basalt_queue_sync(queue) == 0);
  EXPECT(basalt_free(queue, N_VGetArrayPointer(vector)) == 0);
  N_VDestroy(vector);
}

static N_Vector random_vector() {
  N_Vector vector = N_VNew_Serial(length, context);
  for (int i = 0; i < length; ++i) NV_Ith_S(vector, i) = next_random();
  return vector;
}

/* Frees all three vectors. */
static void expect_product(SUNMatrix whole, N_Vector x, N_Vector y) {
  N_Vector expected = N_VClone(x);
  EXPECT(SUNMatMatvec(whole, x, expected) == 0);
  for (int i = 0; i < length; ++i)
    EXPECT(fabs(NV_Ith_S(y, i) - NV_Ith_S(expected, i)) <= 1e-14 * N_VMaxNorm(x));
  N_VDestroy(expected);
  N_VDestroy(x);
  N_VDestroy(y);
}

static void expect_same(Pair pair) {
  N_Vector x = random_vector();
  N_Vector y = N_VClone(x);
  N_VConst(NAN, y);
  N_Vector in = upload(x);
  N_Vector out = upload(y);
  EXPECT(SUNMatMatvec(pair.ours, in, out) == 0);
  download(in, x);
  download(out, y);
  expect_product(pair.whole, x, y);
}

static void test_matrix(int kl, int ku) {
  const Pair a = random_pair(kl, ku);
  const Pair b = random_pair(kl, ku);
  const Pair twin = {SUNMatClone(a.ours), SUNMatClone(a.whole)};
  expect_same(a);
  expect_same(twin);
  EXPECT(SUNMatScaleAdd(0.5, a.ours, b.ours) == 0 && SUNMatScaleAdd(0.5, a.whole, b.whole) == 0);
  EXPECT(SUNMatScaleAdd(-2, a.ours, a.ours) == 0 && SUNMatScaleAdd(-2, a.whole, a.whole) == 0);
  expect_same(a);
  EXPECT(SUNMatScaleAddI(-0.25, a.ours) == 0 && SUNMatScaleAddI(-0.25, a.whole) == 0);
  EXPECT(SUNMatCopy(a.ours, twin.ours) == 0 && SUNMatCopy(a.whole, twin.whole) == 0);
  expect_same(twin);
  set_entry(a.ours, 3, 2, 2, NAN);
  EXPECT(SUNMatZero(a.ours) == 0 && SUNMatZero(a.whole) == 0);
  expect_same(a);
  destroy_pair(a);
  destroy_pair(b);
  destroy_pair(twin);
}

static void test_solver(int kl, int ku) {
  const Pair a = random_pair(kl, ku);
  SUNLinearSolver solver = nullptr;
  EXPECT(basalt_sunlinsol_create(a.ours, &solver) == 0 && SUNLinSolInitialize(solver) == 0);
  N_Vector b = random_vector();
  N_Vector x = random_vector();
  N_Vector in = upload(b);
  N_Vector out = upload(x);
  N_Vector too_short = N_VNew_Serial(length - 1, context);
  EXPECT(SUNLinSolSolve(solver, a.ours, out, in, 0) < 0);
  EXPECT(SUNLinSolSetup(solver, a.whole) < 0 && SUNMatCopy(a.ours, a.whole) < 0);
  EXPECT(SUNLinSolSetup(solver, a.ours) == 0);
  EXPECT(SUNLinSolSolve(solver, a.ours, too_short, in, 0) < 0);
  EXPECT(SUNLinSolSolve(solver, a.ours, out, in, 0) == 0 && SUNLinSolLastFlag(solver) == 0);
  download(in, b);
  download(out, x);
  expect_product(a.whole, x, b);

  EXPECT(SUNMatZero(a.ours) == 0 && SUNMatScaleAddI(1, a.ours) == 0);
  set_entry(a.ours, 7, 2, 2, 0);
  EXPECT(SUNLinSolSetup(solver, a.ours) == SUNLS_LUFACT_FAIL && SUNLinSolLastFlag(solver) == 7 * order + 3);
  N_VDestroy(too_short);
  SUNLinSolFree(solver);
  destroy_pair(a);
}

static void test_misuse() {
  SUNMatrix matrix = nullptr;
  SUNLinearSolver solver = nullptr;
  EXPECT(basalt_sunmatrix_create_dense(nullptr, 2, 2, context, &matrix) == -1);
  EXPECT(basalt_sunmatrix_create_dense(queue, 0, 2, context, &matrix) == -2);
  EXPECT(basalt_sunmatrix_create_dense(queue, 50000, 2, context, &matrix) == -2);
  EXPECT(basalt_sunmatrix_create_dense(queue, 2, INT64_MAX, context, &matrix) == -3);
  EXPECT(basalt_sunmatrix_create_dense(queue, 2, 2, nullptr, &matrix) == -4);
  EXPECT(basalt_sunmatrix_create_band(queue, 2, -1, 0, 2, context, &matrix) == -3);
  EXPECT(basalt_sunmatrix_create_band(queue, 2, 0, 2, 2, context, &matrix) == -4);
  EXPECT(strstr(basalt_last_error(), "ku = 2, but must be from 0 to 1") != nullptr);
  EXPECT(basalt_sunmatrix_create_band(queue, 2, 1, 1, 2, context, nullptr) == -7);
  EXPECT(basalt_sunlinsol_create(matrix, &solver) == -1 && basalt_sunmatrix_blocks(matrix).origin == nullptr);
}

static void test_queue(const char* name) {
  const int widths[][2] = {{-1, -1}, {0, 0}, {2, 1}, {0, 3}, {4, 4}};
  for (int i = 0; i < 5; ++i) {
    test_matrix(widths[i][0], widths[i][1]);
    test_solver(widths[i][0], widths[i][1]);
  }
  test_misuse();
  EXPECT(basalt_queue_destroy(queue) == 0);
  printf("%s passed\n", name);
}

int main() {
  /* NOLINTNEXTLINE(modernize-use-nullptr): in SUNDIALS 7 it may be an int. */
  EXPECT(SUNContext_Create(0, &context) == 0);
  EXPECT(basalt_queue_create_cpu(0, &queue) == 0);
  test_queue("cpu");
  if (basalt_queue_create_cuda(0, nullptr, &queue) == 0) test_queue("cuda");
  return SUNContext_Free(&context);
}
