/* What LAPACK's own test programs do not look at. The program links the front end, as a user's would. */
#include <math.h>
#include <stdio.h>

#define EXPECT(condition) (failures += (condition) ? 0 : printf("line %d: %s\n", __LINE__, #condition))

/* NOLINTBEGIN(readability-identifier-naming): Fortran's names */
void dgesv_(const int*, const int*, double*, const int*, int*, double*, const int*, int*);
void dgetrs_(const char*, const int*, const int*, const double*, const int*, const int*, double*, const int*,
             int*);
void dsyr2k_(const char*, const char*, const int*, const int*, const double*, const double*, const int*,
             const double*, const int*, const double*, double*, const int*);
void dgbtrs_(const char*, const int*, const int*, const int*, const int*, const double*, const int*,
             const int*, double*, const int*, int*);
void dgtsv_(const int*, const int*, double*, double*, double*, double*, const int*, int*);
void dpotrs_(const char*, const int*, const int*, const double*, const int*, double*, const int*, int*);
void dpbtrs_(const char*, const int*, const int*, const int*, const double*, const int*, double*, const int*,
             int*);
/* NOLINTEND(readability-identifier-naming) */

static int failures = 0;
static const int one = 1;
static const int two = 2;
static const int three = 3;

static bool is_near(const double* x, double first, double second) {
  return fabs(x[0] - first) + fabs(x[1] - second) < 1e-14;
}

static void test_failures_leave_b_alone() {
  double b[] = {5, 6};
  int pivots[2];
  int info = 0;
  dgesv_(&two, &one, (double[]){1, 2, 2, 4}, &two, pivots, b, &two, &info);
  EXPECT(info == 2 && is_near(b, 5, 6));
  dgtsv_(&two, &one, (double[]){-49}, (double[]){49, 49}, (double[]){-49}, b, &two, &info);
  EXPECT(info == 2 && is_near(b, 5, 6));
}

/* The rows are (1 2 0), (2 2 4) and (0 4 8). Both steps swap. */
static void test_gtsv_returns_u() {
  double lower[] = {2, 4};
  double diagonal[] = {1, 2, 8};
  double upper[] = {2, 4};
  double b[] = {3, 8, 12};
  int info = -1;
  dgtsv_(&three, &one, lower, diagonal, upper, b, &three, &info);
  EXPECT(info == 0 && is_near(b, 1, 1) && is_near(b + 1, 1, 1));
  EXPECT(lower[0] == 4 && is_near(upper, 2, 8) && is_near(diagonal, 2, 4) && diagonal[2] == -4);
}

/* U has the rows (-2 1) and (0 -3), so A has (4 -2) and (-2 10). */
static void test_factors_may_have_negative_diagonals() {
  double b[] = {0, 18, 0, 18, 0, 18};
  int info = -1;
  dpotrs_("U", &two, &one, (double[]){-2, 0, 1, -3}, &two, b, &two, &info);
  EXPECT(info == 0 && is_near(b, 1, 2));
  dpbtrs_("u", &two, &one, &one, (double[]){0, -2, 1, -3}, &two, b + 2, &two, &info);
  EXPECT(info == 0 && is_near(b + 2, 1, 2));
  dpbtrs_("L", &two, &one, &one, (double[]){-2, 1, -3, 0}, &two, b + 4, &two, &info);
  EXPECT(info == 0 && is_near(b + 4, 1, 2));
}

/* The inverse grows beyond the range of doubles, but the solution is a unit vector. */
static void test_gtsv_keeps_lapacks_order() {
  enum { order = 40000 };
  static double lower[order], diagonal[order], upper[order], b[order] = {1};
  for (int i = 0; i < order; ++i) diagonal[i] = 1, upper[i] = -1.05;
  const int n = order;
  int info = -1;
  dgtsv_(&n, &one, lower, diagonal, upper, b, &n, &info);
  EXPECT(info == 0 && is_near(b, 1, 0));
}

static void test_impossible_band_pivots_are_named() {
  const int zero = 0;
  int info = 0;
  dgbtrs_("N", &two, &zero, &zero, &one, (double[]){1, 2}, &one, (int[]){2, 2}, (double[]){1, 2}, &two,
          &info);
  EXPECT(info == -8);
}

static void test_swaps_may_go_backwards() {
  double b[] = {1, 2};
  int info = -1;
  dgetrs_("N", &two, &one, (double[]){1, 0, 0, 2}, &two, (int[]){1, 1}, b, &two, &info);
  EXPECT(info == 0 && is_near(b, 2, 0.5));
}

/* LAPACK's tests have no matrix that is cut into blocks. With A = (i) and B = (1), the new entries are i + j.
 */
static void test_long_rank_two_updates() {
  enum { order = 400 };
  static double a[order], b[order], c[order * order];
  for (int i = 0; i < order; ++i) a[i] = i, b[i] = 1;
  const int n = order;
  dsyr2k_("L", "N", &n, &one, (double[]){1}, a, &n, b, &n, (double[]){0}, c, &n);
  dsyr2k_("U", "T", &n, &one, (double[]){2}, a, &one, b, &one, (double[]){1}, c, &n);
  int wrong = 0;
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) wrong += c[i + j * n] != (i + j) * (i > j ? 1 : i < j ? 2 : 3);
  }
  EXPECT(wrong == 0);
}

int main() {
  test_gtsv_keeps_lapacks_order();
  test_impossible_band_pivots_are_named();
  test_swaps_may_go_backwards();
  test_long_rank_two_updates();
  test_failures_leave_b_alone();
  test_gtsv_returns_u();
  test_factors_may_have_negative_diagonals();
  return failures == 0 ? 0 : 1;
}
