#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> gpu_rules() {
  static constexpr std::array rules{
      Rule{.kl = up_to(4),
           .ku = up_to(4),
           .count = up_to(2048),
           .variant = {.kernel = "thread", .members = 4, .block = 32}},
      Rule{.kl = up_to(4), .ku = up_to(4), .variant = {.kernel = "thread", .members = 16, .block = 16}},
      Rule{.variant = {.kernel = "window"}},
      Rule{.nrhs = from(2), .variant = {.kernel = "warp", .block = 4}},
      Rule{.variant = {.kernel = "warp", .block = 1}},
      Rule{.variant = split},
      Rule{.variant = {.kernel = "general", .threads = 128}}};
  return rules;
}

}  // namespace basalt::tuning
