#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> cpu_rules(DeviceFamily /*family*/) {
  static constexpr std::array rules{
      Rule{.routines = {Routine::Gbtrs}, .nrhs = from(4), .variant = {.kernel = "rhs_lanes", .block = 1024}},
      Rule{.routines = {Routine::Gbsv}, .nrhs = from(4), .variant = split},
      Rule{.kl = up_to(10), .ku = up_to(16), .count = from(4), .variant = {.kernel = "lanes", .block = 128}},
      Rule{.kl = up_to(4), .ku = up_to(8), .variant = {.kernel = "scalar"}},
      Rule{.kl = up_to(63), .variant = {.kernel = "blocked", .block = 8}},
      Rule{.variant = {.kernel = "blocked", .block = 16}},
      Rule{.variant = {.kernel = "columns"}},
      Rule{.variant = {.kernel = "general"}}};
  return rules;
}

}  // namespace basalt::tuning
