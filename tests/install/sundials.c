#include <basalt/sundials.h>

int main() {
  SUNContext context = nullptr;
  basalt_queue queue = nullptr;
  SUNMatrix matrix = nullptr;
  /* NOLINTNEXTLINE(modernize-use-nullptr): in SUNDIALS 7 it may be an int. */
  if (SUNContext_Create(0, &context) != 0 || basalt_queue_create_cpu(0, &queue) != 0 ||
      basalt_sunmatrix_create_band(queue, 4, 1, 1, 3, context, &matrix) != 0 ||
      SUNMatScaleAddI(0, matrix) != 0) {
    return 1;
  }
  const bool is_identity = BASALT_BLOCK_ENTRY(basalt_sunmatrix_blocks(matrix), 2, 3, 3) == 1;
  SUNMatDestroy(matrix);
  return basalt_queue_destroy(queue) != 0 || SUNContext_Free(&context) != 0 || !is_identity;
}
