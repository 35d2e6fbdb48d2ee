#include <basalt/tuning.h>

#include <string.h>

#include "support.h"

void test_tuning(basalt_queue queue) {
  basalt_variant variant;
  memset(&variant, 'x', sizeof(variant));
  EXPECT(basalt_band_variant(queue, "gbsv", 'D', 100, 100, 2, 3, 1, 1000, &variant) == BASALT_SUCCESS);
  EXPECT(variant.kernel[0] != '\0' && variant.kernel[sizeof(variant.kernel) - 1] == '\0');
  EXPECT(variant.rows == 0);

  for (int bad = 1; bad <= 10; ++bad) {
    EXPECT(basalt_band_variant(POINTER(1, queue), bad == 2 ? "gemm" : "gbtrf", LETTER(3, 'z'), SIZE(4, 90),
                               SIZE(5, 100), SIZE(6, 2), SIZE(7, 3), SIZE(8, 0), SIZE(9, 1000),
                               POINTER(10, &variant)) == -bad);
  }
  EXPECT(basalt_band_variant(queue, nullptr, 'd', 9, 9, 1, 1, 1, 1, &variant) == -2);
  EXPECT(basalt_band_variant(queue, "gbtrs", 'd', 8, 9, 1, 1, 1, 1, &variant) == -4);
}
