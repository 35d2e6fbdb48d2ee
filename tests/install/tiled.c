/* A C program with no set-up: the first call starts the runtime. */
#include <basalt/tile.h>

#include <math.h>
#include <stdio.h>

int main(void) {
  double a[] = {4, 2, 2, 5};
  double b[] = {8, 12};
  double logarithm = 0;
  int32_t info = -1;
  if (basalt_tile_dposv('L', 2, 1, a, 2, b, 2, &info) != 0 || basalt_tile_dlogdet(2, a, 2, &logarithm) != 0) {
    puts(basalt_last_error());
    return 1;
  }
  return info == 0 && b[0] == 1 && b[1] == 2 && fabs(logarithm - log(16)) < 1e-14 ? 0 : 1;
}
