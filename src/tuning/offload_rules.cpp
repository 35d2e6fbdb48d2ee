#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> offload_rules() {
  static constexpr std::array rules{
      Rule{.routines = {Routine::Gbsv}, .nrhs = from(2), .variant = split},
      Rule{.variant = {.kernel = "thread"}},
      Rule{.variant = repacked},
      Rule{.routines = {Routine::Gbtrf}, .kl = from(24), .variant = {.kernel = "team", .threads = 256}},
      Rule{.routines = {Routine::Gbsv}, .kl = from(24), .variant = split},
      Rule{.variant = {.kernel = "team", .threads = 32}}};
  return rules;
}

std::span<const Rule> offload_blas_rules() {
  constexpr Variant lane_a_sum{.kernel = "dots", .threads = 1};
  static constexpr std::array rules{
      Rule{.m = from(12), .n = from(12), .variant = {.kernel = "transpose"}},
      Rule{.variant = {.kernel = "stream"}},
      Rule{.routines = {Routine::Gemv}, .ops = "N", .k = up_to(64), .variant = lane_a_sum},
      Rule{.routines = {Routine::Gemv},
           .precisions = "d",
           .ops = "N",
           .m = from(256),
           .count = from(1024),
           .variant = lane_a_sum},
      Rule{.routines = {Routine::Gemv}, .ops = "N", .variant = {.kernel = "dots", .threads = 8}},
      Rule{.routines = {Routine::Gemv}, .k = up_to(8), .variant = lane_a_sum},
      Rule{.routines = {Routine::Gemv}, .k = up_to(32), .variant = {.kernel = "dots", .threads = 4}},
      Rule{.routines = {Routine::Gemv}, .k = up_to(128), .variant = {.kernel = "dots", .threads = 8}},
      Rule{.routines = {Routine::Gemv}, .variant = {.kernel = "dots", .threads = 32}},
      Rule{.m = from(48), .n = from(48), .variant = {.kernel = "tiles", .block = 64}},
      Rule{.m = from(14), .n = from(14), .variant = {.kernel = "tiles", .block = 32}},
      Rule{.variant = lane_a_sum},
      Rule{.k = from(14), .variant = {.kernel = "tiles", .block = 32}},
      Rule{.variant = general}};
  return rules;
}

std::span<const Rule> offload_dense_rules() {
  static constexpr std::array rules{
      Rule{.m = up_to(32), .n = up_to(32), .count = from(256), .variant = {.kernel = "thread"}},
      Rule{.m = from(65), .variant = halving(32)},
      Rule{.routines = {Routine::Geqrf}, .m = from(65), .variant = panels(32)},
      Rule{.m = from(65), .k = from(16), .nrhs = from(16), .variant = panels(32)},
      Rule{.m = up_to(32), .variant = {.kernel = "team", .threads = 32}},
      Rule{.variant = {.kernel = "team", .threads = 256}},
      Rule{.variant = split}};
  return rules;
}

}  // namespace basalt::tuning
