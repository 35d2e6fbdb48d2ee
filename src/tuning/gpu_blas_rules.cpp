#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> gpu_blas_rules() {
  using enum Routine;
  static constexpr std::array rules{
      Rule{.routines = {Copy}, .variant = {.kernel = "move"}},
      Rule{.routines = {Transpose, TransposeInPlace},
           .m = up_to(16),
           .n = up_to(16),
           .variant = {.kernel = "move"}},
      Rule{.routines = {Transpose, TransposeInPlace},
           .variant = {.kernel = "turn", .threads = 128, .block = 32}},
      Rule{.routines = {Geru, Gerc}, .variant = {.kernel = "entry", .block = 4}},
      Rule{.routines = {Gemv}, .variant = {.kernel = "slices", .threads = 256, .block = 16, .rows = 1}},
      Rule{.m = up_to(4), .variant = {.kernel = "column"}},
      Rule{.m = up_to(6), .n = up_to(6), .variant = {.kernel = "entry", .block = 1}},
      Rule{.n = up_to(8), .variant = {.kernel = "tile", .block = 8}},
      Rule{.n = up_to(16), .variant = {.kernel = "tile", .block = 16}},
      Rule{.m = from(64), .n = from(64), .variant = {.kernel = "staged", .block = 64, .rows = 64}},
      Rule{.variant = {.kernel = "tile", .block = 32}},
      Rule{.variant = general}};
  return rules;
}

}  // namespace basalt::tuning
