#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> gpu_rules() {
  static constexpr std::array rules{Rule{.variant = {.kernel = "general", .threads = 64}}};
  return rules;
}

}  // namespace basalt::tuning
