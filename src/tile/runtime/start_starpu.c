/* Starts and stops StarPU, which measures the machine's buses if it has not yet. See calibrate_apart. */
#include <starpu.h>

int main(void) {
  if (starpu_init(NULL) != 0) return 1;
  starpu_shutdown();
  return 0;
}
